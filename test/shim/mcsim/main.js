// The app that runs a suite in mcsim. The runner lays out its home: `suite` names a module, `shared` is the data.
import Debug from "debug";
import home from "embedded:storage/files";
import Instrumentation from "instrumentation";
import Modules from "modules";
import Timer from "timer";

function read(path) {
  let file;
  try {
    file = home.openFile({ path, mode: "r" });
  } catch {
    return undefined;
  }
  const bytes = new Uint8Array(file.status().size);
  if (bytes.length > 0) file.read(bytes, 0);
  file.close();
  return bytes;
}

function liveHeapBytes() {
  Debug.gc();
  const measure = (name) => Instrumentation.get(Instrumentation.map(name));
  return measure("XS Slot Heap Used") + measure("XS Chunk Heap Used");
}

// XS takes a rejection for unhandled only once its promise is collected, and aborts after the next promise job.
function finish() {
  Timer.set(() => {
    Debug.gc();
    Promise.resolve().then(() => Timer.set(() => trace("idle\n")));
  });
}

Object.assign(globalThis, {
  setTimeout: (callback, delayMs = 0, ...args) => Timer.set(() => callback(...args), delayMs),
  clearTimeout: (timer) => Timer.clear(timer),
  testHost: { engineName: "moddable", readShared: (path) => read(`shared/${path}`), liveHeapBytes, finish },
});

Modules.importNow(String.fromArrayBuffer(read("suite").buffer));
