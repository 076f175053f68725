/** The parts of Emscripten's module object that we use. None is public: Pyodide's version is pinned. */

export type Exports = Record<string, unknown>;
export type NativeFunction = ((...args: unknown[]) => unknown) & { sig?: string; stub?: boolean };

export interface FileNode {
  atime: number;
  mtime: number;
  ctime: number;
  usedBytes: number;
  contents: Record<string, FileNode>;
  node_ops: {
    lookup(parent: FileNode, name: string): FileNode;
    readdir(node: FileNode): string[];
  };
}

export interface Emscripten {
  FS: {
    lookupPath(path: string): { node: FileNode };
    lookupNode(parent: FileNode, name: string): FileNode;
    ErrnoError: new (errno: number) => Error;
  };
  MEMFS: { createNode(parent: FileNode, name: string, mode: number, device: number): FileNode };
  ERRNO_CODES: { EIO: number; EINTR: number };
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  memory: WebAssembly.Memory;
  wasmTable: WebAssembly.Table;
  GOT: Record<string, WebAssembly.Global>;
  LDSO: {
    loadedLibsByName: Record<string, { exports: Exports }> & { __main__: { exports: Exports } };
    loadedLibsByHandle: Record<number, unknown>;
  };
  __PyRuntime: number;
  __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: number;
  _PyErr_SetInterruptEx(signal: number): number;
  growMemory(bytes: number): number | undefined;
  addFunction(func: unknown): number;
  setWasmTableEntry(slot: number, func: unknown): void;
  convertJsFunctionToWasm(func: NativeFunction, signature: string): unknown;
  relocateExports(exports: Exports, memoryBase: number): Exports;
}
