/**
 * Shows Python every installed file at once, and reads each one only when it is opened.
 *
 * So any import works at any moment, also inside a library, with no guessing from the source.
 * This extends Emscripten's in-memory file system, which has no hook for it.
 */
import type { FileEntry, Folder } from "../protocol/image";
import type { Emscripten, FileNode } from "./emscripten";

export const LIBRARY_FOLDER = "/lib/python3.14";
const FOLDER_MODE = 0o40777;
const FILE_MODE = 0o100666;
/** Constant, so that the folder listings that a snapshot's importer remembers stay valid. */
const MODIFIED = Date.UTC(2026, 0);

/** From a read that has sent Python a signal, which Python then handles in that very read. */
export class ReadInterrupted extends Error {}

export interface FileSource {
  root: Folder;
  /** `path` is relative to the library folder. */
  read(entry: FileEntry, path: string): Uint8Array;
}

export function mountLazily(emscripten: Emscripten, source: FileSource): void {
  const { FS, MEMFS } = emscripten;

  function read(entry: FileEntry, path: string): Uint8Array {
    try {
      return source.read(entry, path);
    } catch (error) {
      // Python survives an I/O error; any other exception would end it.
      const { EINTR, EIO } = emscripten.ERRNO_CODES;
      throw new FS.ErrnoError(error instanceof ReadInterrupted ? EINTR : EIO);
    }
  }

  function fill(parent: FileNode, folder: Folder, prefix: string): void {
    for (const [name, entry] of Object.entries(folder)) {
      const existing = Object.hasOwn(parent.contents, name) ? parent.contents[name] : undefined;
      const isFile = Array.isArray(entry);
      const node = existing ?? MEMFS.createNode(parent, name, isFile ? FILE_MODE : FOLDER_MODE, 0);
      if (!existing) node.atime = node.mtime = node.ctime = MODIFIED;
      if (isFile) deferFile(node, entry, prefix + name);
      else if (existing) fill(node, entry, `${prefix}${name}/`);
      else deferFolder(node, entry, `${prefix}${name}/`);
    }
  }

  function deferFolder(node: FileNode, folder: Folder, prefix: string): void {
    const operations = node.node_ops;
    const filled = () => {
      const later = folder[""] as FileEntry | undefined;
      const listing = later ? JSON.parse(new TextDecoder().decode(read(later, prefix))) : folder;
      node.node_ops = operations;
      fill(node, listing, prefix);
      node.mtime = MODIFIED;
      return node;
    };
    node.node_ops = {
      ...operations,
      lookup: (_, name) => FS.lookupNode(filled(), name),
      readdir: () => operations.readdir(filled()),
    };
  }

  function deferFile(node: FileNode, entry: FileEntry, path: string): void {
    let contents: Uint8Array | undefined;
    node.usedBytes = entry[2];
    Object.defineProperty(node, "contents", {
      get() {
        contents ??= read(entry, path);
        return contents;
      },
      set(value: Uint8Array) {
        contents = value;
      },
    });
  }

  fill(FS.lookupPath(LIBRARY_FOLDER).node, source.root, "");
}

/** Reads a file without keeping it in the file system. */
export function readOnce(sources: FileSource[], absolutePath: string): Uint8Array<ArrayBuffer> {
  const path = relativePath(absolutePath);
  for (const source of sources) {
    const entry = findEntry(source.root, path);
    if (entry) return source.read(entry, path) as Uint8Array<ArrayBuffer>;
  }
  throw new Error(`${absolutePath} is not part of the runtime`);
}

export function relativePath(absolutePath: string): string {
  return absolutePath.slice(LIBRARY_FOLDER.length + 1);
}

export function findEntry(root: Folder, path: string): FileEntry | undefined {
  const step = (folder: unknown, name: string) => (folder as Folder | undefined)?.[name];
  return path.split("/").reduce<unknown>(step, root) as FileEntry | undefined;
}
