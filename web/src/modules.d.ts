// What the build supplies.

declare module "*.css";

declare module "luster-runtime" {
  export interface FileSystem {
    lookupPath(path: string, options?: object): object;
    mkdirTree(path: string): void;
    chdir(path: string): void;
    writeFile(path: string, contents: Uint8Array | string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    unlink(path: string): void;
    readdir(path: string): string[];
    stat(path: string): { mode: number; mtime: Date };
    isDir(mode: number): boolean;
  }

  export interface Runtime {
    FS: FileSystem;
    HEAPU8: Uint8Array<ArrayBuffer>;
    HEAPF32: Float32Array<ArrayBuffer>;
    HEAPF64: Float64Array<ArrayBuffer>;
    host: object;
    callMain(words: string[]): void;
    ccall(name: string, result: "string" | null, types: string[], values: (string | number)[]): string;
    UTF8ToString(address: number): string;
    stringToUTF8(text: string, address: number, size: number): void;
  }

  export default function create(settings: {
    wasmBinary: Uint8Array;
    stdin(): null;
    print(line: string): void;
    printErr(line: string): void;
    quit(status: number, cause: unknown): void;
  }): Promise<Runtime>;
}

declare module "luster-completions" {
  const entries: { kind: string; owner: string; name: string; forms: string; doc: string }[];
  export default entries;
}
