// How a client knows that what answers at an address is the hub of its home.
//
// For each of its ports, a hub lists a secret in its home. A client reads it, then connects, and
// then has the hub answer a challenge before it sends anything else.

import { createHmac, timingSafeEqual } from "node:crypto";
import { accessSync, constants, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { randomHex } from "../keys.js";
import type { Address } from "./link.js";

// `localhost` may lead to ::1, where another program can listen beside a hub on 127.0.0.1.
const HOSTS = new Map([
  ["localhost", "127.0.0.1"],
  ["0.0.0.0", "127.0.0.1"],
  ["::", "::1"],
]);

/** The folder in which a hub keeps its state, and an agent its key. */
export function homePath(): string {
  const { SOMA_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (SOMA_HOME) return resolve(SOMA_HOME.replace(/^~(?=$|[/\\])/, homedir));
  if (process.platform === "win32") {
    return join(LOCALAPPDATA ?? join(homedir(), "AppData/Local"), "soma");
  }
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  return join(XDG_DATA_HOME?.trim() || join(homedir(), usual), "soma");
}

/** The challenge for one connection, which must be opened afterwards and to `host`. */
export class Challenge {
  readonly #secret: Buffer;
  readonly #listing: string;
  #asked = "";

  constructor(
    readonly host: string,
    listing: string,
  ) {
    this.#listing = listing;
    if (!allows(listing, constants.R_OK)) throw new Error(`the hub of ${this.#home} has stopped`);
    this.#secret = readFileSync(listing);
  }

  get #home(): string {
    return dirname(dirname(this.#listing));
  }

  /** The header to send, with a new challenge each time. */
  ask(): Record<string, string> {
    this.#asked = randomHex();
    return { "soma-challenge": this.#asked };
  }

  check(headers: Record<string, unknown>): void {
    const wanted = Buffer.from(
      createHmac("sha256", this.#secret).update(this.#asked).digest("hex"),
    );
    const given = Buffer.from(String(headers["soma-proof"]));
    if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) {
      throw new Error(
        `nothing there has proved to be the hub of ${this.#home}; to use another hub there,` +
          ` set SOMA_HOME to its home, or delete ${this.#listing}`,
      );
    }
  }
}

/** Challenges each of a link's connections, once the home has had a listing for its address. */
export class HomeCheck {
  readonly #address: Address;
  readonly #host: string;
  #listing: string | undefined;

  constructor(address: Address) {
    this.#address = address;
    this.#host = HOSTS.get(address.host) ?? address.host;
    this.#listing = this.#find();
  }

  challenge(): Challenge | undefined {
    this.#listing ??= this.#find();
    return this.#listing ? new Challenge(this.#host, this.#listing) : undefined;
  }

  #find(): string | undefined {
    if (this.#address.secure) return undefined; // The certificate proves the hub.
    const name = `${this.#host}-${this.#address.port}`.replaceAll(":", "_");
    // A worker names this listing to its commands, which then require it even when it is gone.
    const required = process.env.SOMA_HUB_LISTING ?? "";
    if (basename(required) === name && allows(dirname(required), constants.X_OK)) return required;
    const listing = join(homePath(), "listening", name);
    return allows(listing, constants.R_OK) ? listing : undefined;
  }
}

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}
