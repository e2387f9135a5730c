import { Instance } from "./instance";

let instance: Instance | undefined;

/**
 * The function of this name that core/ exports. Here it runs as WebAssembly. The XS hosts link the C, and have their own
 * `native`: give it a string literal, and do not call the function while modules load, when the linker cannot.
 */
export function native<Signature extends (...values: never[]) => number>(name: `core_${string}`): Signature {
  return ((...values: unknown[]) => {
    try {
      return (instance ??= new Instance()).call(name, values);
    } catch (error) {
      // An exception leaves the C stack as deep as it was.
      instance = undefined;
      throw error;
    }
  }) as unknown as Signature;
}
