/** Sends bytes over a Node stream, and receives exactly as many as are asked for. */
export function channelOver(stream) {
  const events = ['readable', 'end', 'close'];
  const change = (): Promise<void> =>
    new Promise((resolve) => {
      const wake = (): void => {
        for (const event of events) stream.off(event, wake);
        resolve();
      };
      for (const event of events) stream.on(event, wake);
    });

  return {
    send: (bytes) => void stream.write(bytes),
    async receive(length) {
      const bytes = new Uint8Array(length);
      for (let at = 0; at < length;) {
        const piece: Buffer | null = stream.read(Math.min(length - at, stream.readableLength || 1));
        if (piece) {
          bytes.set(piece, at);
          at += piece.length;
        } else if (stream.readable) {
          await change();
        } else {
          throw new Error('the connection closed', { cause: stream.errored });
        }
      }
      return bytes;
    },
  };
}
