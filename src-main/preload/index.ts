import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, DesktopEvent } from '../contract/desktop.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke('call', name, input),
  onEvent(listener) {
    ipcRenderer.on('event', (_ipc, event: DesktopEvent) => listener(event));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('spanwise', bridge);
