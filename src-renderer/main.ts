import '@fontsource-variable/inter';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { mount } from 'svelte';
import { call } from './api/index.ts';
import { route } from './state/route.svelte.ts';
import App from './views/shell/App.svelte';

const { workspace } = await call('desktop.describe', {});
route.restore(workspace);
mount(App, { target: document.body, props: { workspace } });
