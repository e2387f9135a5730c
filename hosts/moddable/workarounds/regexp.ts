/**
 * Needed by SDK 8.2.3, where each match with a preloaded regular expression leaks a block of system memory, and crashes
 * if a collection runs meanwhile: `fxAllocateRegExpData` lacks an `else`. This lends such a match its scratch space.
 */
const builtIn = RegExp.prototype.exec;
const lending = native("xs_porthole_regexp_exec");

RegExp.prototype.exec = function exec(text: string): RegExpExecArray | null {
  try {
    return lending.call(this, text);
  } catch {
    // Native code cannot run while the linker preloads. Any other error is thrown again by this.
    return builtIn.call(this, text);
  }
};

export {};
