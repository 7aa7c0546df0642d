/** Collecting a stream in the browser's blob storage, which is on disk except in a private window. */

export class BlobStorageError extends Error {
  constructor(cause: unknown) {
    super(
      'This browser cannot store a result of this size. Use a window that is not private, free some disk space, or use the command: npx curve9767.',
      { cause },
    );
  }
}

/** Rejects with the error of `chunks`, or with a `BlobStorageError` if the storage is full. */
export async function collectBlob(chunks: ReadableStream<Uint8Array>): Promise<Blob> {
  const reader = chunks.getReader();
  let streamFailure: { error: unknown } | undefined;
  let byteCount = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      // A Response would replace the stream's error with its own, which Firefox also logs.
      const chunk = await reader.read().catch((error) => {
        streamFailure = { error };
      });
      if (!chunk || chunk.done) return controller.close();
      byteCount += chunk.value.length;
      controller.enqueue(chunk.value);
    },
  });
  let blob: Blob;
  try {
    // When its storage is full, Chromium rejects this, and cancels `body` without a reason.
    blob = await new Response(body).blob();
    if (blob.size !== byteCount) throw new Error(`stored ${blob.size} of ${byteCount} bytes`);
  } catch (error) {
    reader.cancel(error).catch(() => {});
    throw new BlobStorageError(error);
  }
  if (streamFailure) throw streamFailure.error;
  return blob;
}
