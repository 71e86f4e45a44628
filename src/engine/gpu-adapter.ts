export interface GpuAdapter {
  description: string;
  isSoftware: boolean;
}

/** The browser's GPU, or the reason why there is none. */
export async function findAdapter(): Promise<GpuAdapter | string> {
  if (!('gpu' in navigator))
    return isSecureContext ? 'This browser has no WebGPU.' : 'WebGPU needs HTTPS or localhost.';
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  if (!adapter) return 'This browser offers no WebGPU adapter.';
  const { vendor, architecture, isFallbackAdapter } = adapter.info;
  return {
    description: `${vendor} ${architecture}`.trim() || 'unnamed adapter',
    isSoftware: isFallbackAdapter || /swiftshader|llvmpipe/i.test(architecture),
  };
}

export function deviceMemoryBytes(): number | undefined {
  const { deviceMemory } = navigator as { deviceMemory?: number };
  return deviceMemory && deviceMemory * 1e9;
}
