// For checking without the SDK; `mcconfig` uses the SDK's own typings. The package on npm is older than the SDK,
// so what it lacks is declared here, as far as we use it.
/// <reference types="@moddable/typings/xs.d.ts" />
/// <reference types="@moddable/typings/embedded_io/_common.d.ts" />
/// <reference types="@moddable/typings/embedded_io/socket/tcp.d.ts" />
/// <reference types="@moddable/typings/embedded_io/socket/listener.d.ts" />
/// <reference types="@moddable/typings/mc/config.d.ts" />
/// <reference types="@moddable/typings/modules.d.ts" />
/// <reference types="@moddable/typings/preference.d.ts" />
/// <reference types="@moddable/typings/Resource.d.ts" />
/// <reference types="@moddable/typings/text/decoder.d.ts" />
/// <reference types="@moddable/typings/text/encoder.d.ts" />
/// <reference types="@moddable/typings/time.d.ts" />
/// <reference types="@moddable/typings/timer.d.ts" />

declare function native(name: string): (...values: unknown[]) => never;
declare function Native(destructor: string): new () => object;

declare module "net" {
  const Net: {
    get(what: "IP", mode?: "station"): string | undefined;
    resolve(name: string, callback: (name: string, address?: string) => void): void;
  };
  export default Net;
}

declare module "embedded:storage/files" {
  export interface Status {
    size: number;
    mode: number;
    isDirectory(): boolean;
  }
  export interface File {
    read(into: Uint8Array, position: number): number;
    write(bytes: Uint8Array, position: number): void;
    status(): Status;
    flush(): void;
    close(): void;
  }
  export interface Directory {
    openFile(options: { path: string; mode: "r" | "w" }): File;
    createDirectory(path: string): boolean;
    delete(path: string): boolean;
    move(from: string, to: string): void;
    status(path: string): Status;
    scan(path: string): IterableIterator<string>;
  }
}

declare module "embedded:storage/key-value" {
  export interface Storage {
    read(key: string): unknown;
    write(key: string, value: string): void;
    delete(key: string): void;
    close(): void;
  }
  const keyValue: { open(options: { path: string; mode: "r" | "r+"; format: "string" }): Storage };
  export default keyValue;
}

declare module "embedded:io/socket/udp" {
  export default class UDP {
    constructor(options: { onReadable(packets: number): void });
    read(): (ArrayBuffer & { address: string; port: number }) | undefined;
    write(bytes: Uint8Array, address: string, port: number): void;
  }
}

declare module "embedded:network/interface/wifi" {
  export default class WiFi {
    constructor(options: { onChanged(): void });
    connect(options: { SSID: string; password?: string }): void;
    disconnect(): void;
    scan(options: { onFound(accessPoint: { SSID: string; RSSI: number }): void; onComplete(): void }): void;
    readonly connection: number;
    readonly address: string | undefined;
    readonly RSSI: number | undefined;
  }
}
