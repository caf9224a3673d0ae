import { Menu, nativeTheme, type MenuItemConstructorOptions as Item } from 'electron';
import { SCREEN_TITLES, type MenuCommand, type ScreenName } from '../contract/desktop.ts';
import { saveSettings, type Settings } from './settings.ts';

interface Actions {
  send(command: MenuCommand): void;
  chooseWorkspace(): void;
  revealWorkspace(): void;
}

const isMac = process.platform === 'darwin';
const separator: Item = { type: 'separator' };

export function installMenu({ send, chooseWorkspace, revealWorkspace }: Actions): void {
  const command = (label: string, id: MenuCommand, accelerator?: string): Item => ({
    id,
    label,
    accelerator,
    click: () => send(id),
  });
  const theme = (label: string, source: Settings['theme']): Item => ({
    label,
    type: 'radio',
    checked: nativeTheme.themeSource === source,
    click() {
      nativeTheme.themeSource = source;
      saveSettings({ theme: source });
    },
  });
  const screens = Object.entries(SCREEN_TITLES).map(([name, title], index) =>
    command(title, `go:${name as ScreenName}`, `CmdOrCtrl+${index + 1}`),
  );

  const template: Item[] = [
    {
      label: '&File',
      submenu: [
        command('Import…', 'import', 'CmdOrCtrl+O'),
        separator,
        { id: 'workspace', label: 'Open Workspace…', accelerator: 'CmdOrCtrl+Shift+O', click: chooseWorkspace },
        { label: 'Show Workspace Folder', click: revealWorkspace },
        command('Back Up Workspace…', 'backup'),
        command('Trash…', 'trash'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        command('Find', 'find', 'CmdOrCtrl+F'),
        command('Jobs', 'jobs', 'CmdOrCtrl+J'),
        separator,
        { label: 'Theme', submenu: [theme('System', 'system'), theme('Light', 'light'), theme('Dark', 'dark')] },
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
      ],
    },
    {
      label: '&Go',
      submenu: [
        command('Back', 'back', isMac ? 'Cmd+[' : 'Alt+Left'),
        command('Forward', 'forward', isMac ? 'Cmd+]' : 'Alt+Right'),
        separator,
        ...screens,
      ],
    },
    { role: 'help', submenu: [{ role: 'about' }] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...template] : template));
}
