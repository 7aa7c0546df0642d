const { readSync } = require('node:fs');

/** Fills `bytes` from a blocking pipe. Gives undefined if the pipe closes first. */
exports.readAll = (pipe, bytes) => {
  for (let at = 0, got; at < bytes.length; at += got) {
    got = readSync(pipe, bytes, at, bytes.length - at);
    if (!got) return undefined;
  }
  return bytes;
};
