import { Failure, messageOf } from "../modules/base/failure";
import type { Settings } from "../modules/base/ports";
import { decodeImage, requireIntact } from "./decode";
import { encodeImage } from "./encode";
import { fileExists, readBytes, updateFile } from "./file";
import { NvsImage } from "./image";
import { stringValue } from "./value";

/** The settings port on an NVS image. Nothing is cached, so an edit from outside counts at once. */
export class NvsFileSettings implements Settings {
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
