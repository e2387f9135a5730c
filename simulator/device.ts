import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { NodeFiles } from "../hosts/node/files";
import { createNodePorts, type NodeHostOptions } from "../hosts/node/host";
import type { Ports, Settings } from "../modules/base/ports";
import { clearTemporaryFiles } from "../modules/files/temporary";
import { isRunning } from "../nvs/scratch";
import { createImageIfMissing, NvsFileSettings } from "../nvs/settings";

export const DEFAULT_FOLDER = ".porthole";
export const DEFAULT_FLASH_BYTES = 2 * 1024 * 1024;

const MARKER = /^\.running-(\d+)-/;

/** A device in a folder: `nvs.bin`, a real NVS image, `flash/`, its files root, and `audit/`. Made on first use. */
export class VirtualDevice {
  readonly nvsPath: string;
  readonly flashPath: string;
  /** Apart from the flash, which then holds only what tools saved. */
  readonly auditPath: string;
  readonly settings: Settings;
  /** Tells this run from others on the same folder. */
  readonly instance = randomBytes(4).toString("hex");
  private readonly marker: string;

  constructor(
    folder: string,
    readonly flashBytes = DEFAULT_FLASH_BYTES,
  ) {
    this.nvsPath = resolve(folder, "nvs.bin");
    this.flashPath = resolve(folder, "flash");
    this.auditPath = resolve(folder, "audit");
    this.settings = new NvsFileSettings(this.nvsPath);
    mkdirSync(this.flashPath, { recursive: true });
    mkdirSync(this.auditPath, { recursive: true });
    createImageIfMissing(this.nvsPath);

    // A boot clears temporary files, but another command may be running on this device and writing one.
    // The marker comes first, so that of two that start together, at least one sees the other.
    this.marker = resolve(folder, `.running-${process.pid}-${this.instance}`);
    writeFileSync(this.marker, "");
    const markers = readdirSync(folder).filter((name) => MARKER.test(name));
    const stale = markers.filter((name) => !isRunning(Number(MARKER.exec(name)?.[1])));
    for (const name of stale) rmSync(join(folder, name), { force: true });
    if (markers.length - stale.length > 1) return;
    for (const root of [this.flashPath, this.auditPath]) clearTemporaryFiles(new NodeFiles(root));
  }

  /** The Node host on this device. */
  createPorts(options: Pick<NodeHostOptions, "addresses" | "roots" | "namespace">): Ports {
    const { settings, flashPath: filesRoot, flashBytes, instance } = this;
    const ports = createNodePorts({ ...options, settings, filesRoot, flashBytes });
    return { ...ports, instance, auditFiles: new NodeFiles(this.auditPath) };
  }

  close(): void {
    rmSync(this.marker, { force: true });
  }
}
