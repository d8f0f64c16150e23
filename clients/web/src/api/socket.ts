// Streaming calls, each on its own WebSocket. A browser opens only six HTTP streams to one host.
import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { Refused, reasonNamed } from "./errors";
import { forgetIfRefused, login } from "./login";

const CLOSE_NORMAL = 1000;
/** To refuse a call, the server closes the socket. The close code is this plus the gRPC code. */
const CLOSE_CODE_BASE = 4000;

/** One streaming call. Iterate over it to read the server's messages. */
export class SocketCall<In extends DescMessage, Out extends DescMessage> {
  readonly #method: { input: In; output: Out };
  readonly #socket: WebSocket;
  readonly #unsent: Uint8Array<ArrayBuffer>[] = [];
  readonly #unread: ArrayBuffer[] = [];
  #ending?: { error?: unknown };
  #wake = () => {};

  constructor(method: DescMethod & { input: In; output: Out }, first: MessageInitShape<In>) {
    // The URL is relative, so that a proxy may serve the page under any path.
    const url = new URL(`${method.parent.typeName}/${method.name}`, location.href);
    const token = login.peek()?.token;
    const socket = new WebSocket(url.href.replace(/^http/, "ws"), [
      "landlord.v1",
      `bearer.${token}`,
    ]);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const bytes of this.#unsent.splice(0)) socket.send(bytes);
    };
    socket.onmessage = ({ data }) => {
      this.#unread.push(data);
      this.#wake();
    };
    socket.onclose = (event) => {
      const error = errorOf(event);
      forgetIfRefused(token, error);
      this.#end(error);
    };
    this.#method = method;
    this.#socket = socket;
    this.send(first);
  }

  send(message: MessageInitShape<In>): void {
    const { input } = this.#method;
    const bytes = toBinary(input, create(input, message));
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#unsent.push(bytes);
    else if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(bytes);
  }

  /** Ends the iteration with an error, but leaves the socket open. */
  stopReading(): void {
    this.#end(new ConnectError("abandoned", Code.Canceled));
  }

  close(): void {
    this.stopReading();
    this.#socket.close();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<MessageShape<Out>> {
    for (;;) {
      const data = this.#unread.shift();
      if (data) yield fromBinary(this.#method.output, new Uint8Array(data));
      else if (this.#ending?.error) throw this.#ending.error;
      else if (this.#ending) return;
      else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  #end(error: unknown): void {
    this.#ending ??= { error };
    this.#wake();
  }
}

function errorOf({ code, reason }: CloseEvent): unknown {
  if (code === CLOSE_NORMAL) return undefined;
  if (code < CLOSE_CODE_BASE) return new ConnectError(`closed with ${code}`, Code.Unavailable);
  return new Refused(reasonNamed(reason.split(":")[0]), code - CLOSE_CODE_BASE, [], reason);
}

/** Returns the messages of a server-streaming call, until it ends or `signal` aborts it. */
export function watch<In extends DescMessage, Out extends DescMessage>(
  method: DescMethod & { input: In; output: Out },
  request: MessageInitShape<In>,
  signal: AbortSignal,
): AsyncIterable<MessageShape<Out>> {
  const call = new SocketCall<In, Out>(method, request);
  signal.addEventListener("abort", () => call.close());
  return call;
}
