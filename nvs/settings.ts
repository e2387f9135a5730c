import { Failure, messageOf } from "../modules/base/failure";
import type { RawSettings, SettingChange, Settings } from "../modules/base/ports";
import { decodeImage, requireIntact } from "./decode";
import { encodeImage } from "./encode";
import { fileExists, readBytes, updateFile } from "./file";
import { MIN_IMAGE_BYTES, PAGE_BYTES } from "./format";
import { NvsImage } from "./image";
import { fromRaw, toRaw } from "./raw";
import { stringValue } from "./value";

/** The settings port on an NVS image. Nothing is cached, so an edit from outside counts at once. */
export class NvsFileSettings implements Settings {
  readonly raw: RawSettings = {
    keyAt: (index) => {
      const item = guarded(() => this.read().items()[index]);
      return item && toRaw(item).key;
    },
    read: ({ namespace, key, size }, into) => {
      const value = guarded(() => this.read().get(namespace, key));
      const bytes = value && toRaw({ namespace, key, value }).bytes;
      if (bytes?.length !== size) throw new Failure("Busy", "The key has just changed.", "Try again.", true);
      into.set(bytes);
    },
    write: (named, bytes) =>
      this.update((image) => {
        image.set(named.namespace, named.key, fromRaw(named, bytes).value);
        return true;
      }),
    erase: () => guarded(() => updateFile(this.imagePath, (old) => encodeImage(new NvsImage(sizeToKeep(old))))),
  };

  constructor(private readonly imagePath: string) {}

  get(namespace: string, key: string): string | undefined {
    return guarded(() => this.read().getText(namespace, key));
  }

  set(namespace: string, key: string, value: string): void {
    this.update((image) => {
      image.set(namespace, key, stringValue(value));
      return true;
    });
  }

  remove(namespace: string, key: string): void {
    this.update((image) => image.remove(namespace, key));
  }

  replace(namespace: string, changes: readonly SettingChange[]): void {
    this.update((image) => {
      for (const { key, read } of changes) {
        const value = read();
        if (value) image.set(namespace, key, stringValue(value));
        else image.remove(namespace, key);
      }
      return true;
    });
  }

  private read(bytes = readBytes(this.imagePath)): NvsImage {
    return requireIntact(decodeImage(bytes));
  }

  /** `change` says whether it changed anything. */
  private update(change: (image: NvsImage) => boolean): void {
    guarded(() =>
      updateFile(this.imagePath, (old) => {
        const image = this.read(old);
        return change(image) ? encodeImage(image) : undefined;
      }),
    );
  }
}

/** A damaged image may have any size. */
function sizeToKeep(old?: Buffer): number | undefined {
  return old && old.length >= MIN_IMAGE_BYTES && old.length % PAGE_BYTES === 0 ? old.length : undefined;
}

function guarded<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure("StorageFailed", `The NVS image failed. ${messageOf(error)}`, "Tell the device's owner.");
  }
}

export function createImageIfMissing(imagePath: string): void {
  if (!fileExists(imagePath)) updateFile(imagePath, (old) => (old ? undefined : encodeImage(new NvsImage())));
}
