import { Failure, messageOf } from "../modules/capability/failure";
import type { Settings } from "../modules/ports";
import { decodeImage, requireIntact } from "./decode";
import { encodeImage } from "./encode";
import { fileExists, readBytes, replaceFile } from "./file";
import { NvsImage } from "./image";
import { stringValue } from "./value";

/** The settings port on an NVS image. Nothing is cached, so an edit from outside counts at once. */
export class NvsFileSettings implements Settings {
  constructor(private readonly imagePath: string) {}

  get(namespace: string, key: string): string | undefined {
    return this.withImage((image) => image.getText(namespace, key));
  }

  set(namespace: string, key: string, value: string): void {
    this.withImage((image) => {
      image.set(namespace, key, stringValue(value));
      replaceFile(this.imagePath, encodeImage(image));
    });
  }

  remove(namespace: string, key: string): void {
    this.withImage((image) => {
      if (image.remove(namespace, key)) replaceFile(this.imagePath, encodeImage(image));
    });
  }

  private withImage<T>(use: (image: NvsImage) => T): T {
    try {
      return use(requireIntact(decodeImage(readBytes(this.imagePath))));
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure("StorageFailed", `The NVS image failed. ${messageOf(error)}`, "Tell the device's owner.");
    }
  }
}

export function createImageIfMissing(imagePath: string): void {
  if (!fileExists(imagePath)) replaceFile(imagePath, encodeImage(new NvsImage()));
}
