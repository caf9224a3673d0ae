/** What the machine has, as Linux reports it. Does not load TensorFlow. */
import { spawnSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cudaFolder } from './installation.ts';

const cpuHas = (flag: RegExp): boolean => flag.test(readFileSync('/proc/cpuinfo', 'utf8'));

export const cpuHasAvx = (): boolean => cpuHas(/\bavx\b/);
export const cpuHasBfloat16 = (): boolean => cpuHas(/\b(avx512_bf16|amx_bf16)\b/);

export interface GpuFacts {
  /** Makers of the graphics devices on the PCI bus. */
  makers: ('nvidia' | 'amd')[];
  /** What NVIDIA's driver answers; undefined when its tool is not installed. */
  driver?: { cards: { name: string; version: string }[] } | { error: string };
  cudaInstalled: boolean;
  /** CUDA_VISIBLE_DEVICES */
  visibleDevices?: string;
}

const MAKERS = new Map<string, GpuFacts['makers'][number]>([
  ['0x10de', 'nvidia'],
  ['0x1002', 'amd'],
]);

function graphicsMakers(): GpuFacts['makers'] {
  return globSync('/sys/bus/pci/devices/*').flatMap((device) => {
    const read = (file: string): string => readFileSync(join(device, file), 'utf8').trim();
    // Class 3 is "display controller".
    return read('class').startsWith('0x03') ? (MAKERS.get(read('vendor')) ?? []) : [];
  });
}

function askDriver(): GpuFacts['driver'] {
  const query = ['--query-gpu=name,driver_version', '--format=csv,noheader'];
  const { error, status, stdout, stderr } = spawnSync('nvidia-smi', query, { encoding: 'utf8', timeout: 20_000 });
  if (error) return (error as NodeJS.ErrnoException).code === 'ENOENT' ? undefined : { error: error.message };
  const lines = `${stdout}${status === 0 ? '' : stderr}`.trim().split('\n');
  if (status !== 0) return { error: lines[0] };
  return { cards: lines.map((line) => line.split(', ')).map(([name, version]) => ({ name, version })) };
}

export function gpuFacts(): GpuFacts {
  return {
    makers: graphicsMakers(),
    driver: askDriver(),
    cudaInstalled: existsSync(cudaFolder),
    visibleDevices: process.env.CUDA_VISIBLE_DEVICES,
  };
}

export function gpuCards({ driver }: GpuFacts): { name: string; version: string }[] {
  return driver && 'cards' in driver ? driver.cards : [];
}

export interface GpuProblem {
  reason: string;
  remedy: string;
}

/** The oldest driver that runs CUDA 12. */
const OLDEST_DRIVER = 525;

/** Why TensorFlow, which sees no GPU, does not use one that is there; undefined when there is none. */
export function whyGpuIsUnused(facts: GpuFacts): GpuProblem | undefined {
  const { makers, driver, cudaInstalled, visibleDevices } = facts;
  if (!driver) {
    if (makers.includes('nvidia')) {
      return {
        reason: "An NVIDIA GPU is present, but NVIDIA's driver is not installed.",
        remedy: `Install driver ${OLDEST_DRIVER} or later (Ubuntu: "sudo ubuntu-drivers install") and restart. In a container, pass "--gpus all".`,
      };
    }
    if (!makers.includes('amd')) return undefined;
    return { reason: "The GPU is AMD's, and TensorFlow's own build runs on NVIDIA's only.", remedy: 'Use the CPU.' };
  }
  if ('error' in driver) {
    return {
      reason: `NVIDIA's driver does not answer: ${driver.error}`,
      remedy: 'Restart if the driver was just updated; otherwise reinstall it until "nvidia-smi" lists the GPU.',
    };
  }
  const [{ name, version }] = driver.cards;
  // CUDA stops reading the list at the first entry that names no card.
  const first = visibleDevices?.split(',')[0].trim();
  if (first !== undefined && !/^(GPU|MIG)-/.test(first) && !(first in driver.cards)) {
    return {
      reason: `CUDA_VISIBLE_DEVICES="${visibleDevices}" hides the ${name}.`,
      remedy: 'Unset CUDA_VISIBLE_DEVICES.',
    };
  }
  if (Number.parseInt(version) < OLDEST_DRIVER) {
    return {
      reason: `The ${name} has driver ${version}, which is too old for CUDA 12.`,
      remedy: `Install driver ${OLDEST_DRIVER} or later and restart.`,
    };
  }
  if (!cudaInstalled) {
    return {
      reason: `The ${name} needs the CUDA libraries, which are not installed.`,
      remedy: 'Run "npm run setup:gpu" (for a packaged app, see docs/gpu.md).',
    };
  }
  return {
    reason: `The driver and the CUDA libraries are installed, but TensorFlow does not accept the ${name}.`,
    remedy: "Run doctor with TF_CPP_MIN_LOG_LEVEL=0 to read TensorFlow's own reason.",
  };
}
