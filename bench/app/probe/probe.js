/* global native */
/** The benchmark's instruments. A release build has no debugger, so jobs and reports go through the process. */
export default class Probe {
  /** The job, as JSON text. */
  static job() {
    return native("xs_probe_job").call(this);
  }

  /** Ends the run with this text. */
  static report(text) {
    return native("xs_probe_report").call(this, text);
  }

  /** A file's bytes, outside the XS heap. */
  static load(path) {
    return native("xs_probe_load").call(this, path);
  }

  /** The CPU time of the machine's thread. */
  static cpuMs() {
    return native("xs_probe_cpu_ms").call(this);
  }
}
