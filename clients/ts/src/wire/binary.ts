// Plain objects to protobuf and back, in one pass and with no message objects in between.

import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { invalid } from "../errors.js";
import { parse, stringify } from "./json.js";
import { blank, type Field, type Members, type Shape, shapeOf, unlessDate } from "./shapes.js";
import { Writer } from "./writer.js";

/** Encodes a request, or throws a refusal that names the member at fault. */
export function encode(message: DescMessage, members: unknown): Uint8Array {
  const writer = new Writer();
  writeMembers(writer, shapeOf(message), members, "the request");
  return writer.finish();
}

function writeMembers(writer: Writer, shape: Shape, members: unknown, path: string): void {
  if (typeof members !== "object" || !members || Array.isArray(members)) {
    throw wrongType(path, "an object", members);
  }
  for (const name of Object.keys(members)) {
    const value = (members as Members)[name];
    const field = shape.byName.get(name);
    if (!field) throw unknownMember(shape, name);
    if (value === undefined || value === null || field.rules.hubOwned) continue;
    if (field.many === "list") {
      if (!Array.isArray(value)) throw wrongType(name, "an array", value);
      if (!value.length && field.rules.refuseEmpty) {
        throw invalid("member", `an empty ${name} would mean no limit; fill it or leave it out`);
      }
      for (const item of value) writeValue(writer, field, field.number, item);
    } else if (field.many === "map") {
      for (const [key, item] of Object.entries(value)) {
        const mark = writer.begin(field.number);
        writer.text(1, key);
        writeValue(writer, field, 2, item);
        writer.end(mark);
      }
    } else {
      writeValue(writer, field, field.number, value);
    }
  }
}

function writeValue(writer: Writer, field: Field, number: number, value: unknown): void {
  const { name } = field;
  switch (field.kind) {
    case "message": {
      const mark = writer.begin(number);
      writeMembers(writer, shapeOf(field.message as DescMessage), value, name);
      writer.end(mark);
      return;
    }
    case "json":
      writer.text(number, stringify(value, name));
      return;
    case "text":
      if (typeof value !== "string") throw wrongType(name, "a string", value);
      if (/\p{Cs}/u.test(value)) throw invalid("encoding", `${name} has half a surrogate pair`);
      writer.text(number, value);
      return;
    case "bytes":
      if (!(value instanceof Uint8Array)) throw wrongType(name, "a Uint8Array", value);
      writer.bytes(number, value);
      return;
    case "flag":
      if (typeof value !== "boolean") throw wrongType(name, "true or false", value);
      writer.integer(number, Number(value));
      return;
    case "enum": {
      const choice = field.choices.indexOf(value as string);
      if (choice < 1) throw wrongType(name, `one of ${field.choices.slice(1).join(", ")}`, value);
      writer.integer(number, choice);
      return;
    }
    case "double": {
      const amount = unlessDate(value);
      if (!Number.isFinite(amount)) throw wrongType(name, "a finite number", value);
      writer.double(number, amount as number);
      return;
    }
    case "integer":
      if (!Number.isSafeInteger(value)) throw wrongType(name, "a whole number", value);
      if (field.narrow && (value as number) !== ((value as number) | 0)) {
        throw invalid("range", `${name} is ${value}, which is out of range`);
      }
      writer.integer(number, value as number);
  }
}

function wrongType(name: string, wanted: string, value: unknown): Error {
  const found = typeof value === "number" ? value : Array.isArray(value) ? "array" : typeof value;
  return invalid("type", `${name} must be ${wanted} (got ${found})`);
}

function unknownMember(shape: Shape, name: string): Error {
  const known = [...shape.byName.values()].filter((field) => !field.rules.hubOwned);
  const meant = shape.byJsonName.get(name)?.name;
  const advice = meant ? `write ${meant}` : `it has ${known.map((field) => field.name).join(", ")}`;
  return invalid("member", `${JSON.stringify(name)} is not a member of ${shape.name}; ${advice}`);
}

/** Reads straight from a buffer. The usual decoder would drop a byte order mark that is signed. */
class Reader extends BinaryReader {
  constructor(private readonly source: Buffer) {
    super(source);
  }

  text(): string {
    const size = this.uint32();
    this.pos += size;
    if (this.pos > this.len) throw new RangeError("a message is cut short");
    return this.source.toString("utf8", this.pos - size, this.pos);
  }
}

export function decode(message: DescMessage, bytes: Buffer): Members {
  return readMembers(new Reader(bytes), shapeOf(message), bytes.length);
}

function readMembers(reader: Reader, shape: Shape, end: number): Members {
  const members = blank(shape);
  while (reader.pos < end) {
    const [number, wireType] = reader.tag();
    const field = shape.byNumber.get(number);
    if (!field) reader.skip(wireType, number);
    else if (field.many === "list") readItems(reader, field, wireType, members[field.name] as []);
    else if (field.many === "map") readEntry(reader, field, members[field.name] as Members);
    else members[field.name] = readValue(reader, field);
  }
  if (members.otherMembers) {
    const lacked = Object.entries(members.otherMembers).filter(([n]) => !shape.byJsonName.has(n));
    if (lacked.length) members.otherMembers = Object.fromEntries(lacked);
    else delete members.otherMembers;
  }
  return members;
}

function readItems(reader: Reader, field: Field, wireType: WireType, items: unknown[]): void {
  const isPacked =
    wireType === WireType.LengthDelimited &&
    ["enum", "flag", "double", "integer"].includes(field.kind);
  if (!isPacked) items.push(readValue(reader, field));
  else
    for (const end = reader.uint32() + reader.pos; reader.pos < end; )
      items.push(readValue(reader, field));
}

function readEntry(reader: Reader, field: Field, entries: Members): void {
  let key = "";
  let value: unknown = field.kind === "text" ? "" : 0;
  for (const end = reader.uint32() + reader.pos; reader.pos < end; ) {
    if (reader.tag()[0] === 1) key = reader.string();
    else value = readValue(reader, field);
  }
  // A key may be an agent's name, and so `__proto__`.
  Object.defineProperty(entries, key, {
    value,
    enumerable: true,
    writable: true,
    configurable: true,
  });
}

function readValue(reader: Reader, field: Field): unknown {
  switch (field.kind) {
    case "message": {
      const end = reader.uint32() + reader.pos;
      return readMembers(reader, shapeOf(field.message as DescMessage), end);
    }
    case "json":
      return parse(reader.text());
    case "text":
      return reader.text();
    case "bytes":
      return new Uint8Array(reader.bytes());
    case "flag":
      return reader.bool();
    case "enum": {
      const number = reader.int32();
      return field.choices[number] ?? `unknown_${number}`;
    }
    case "double":
      return reader.double();
    case "integer":
      return field.narrow ? reader.int32() : Number(reader.int64());
  }
}
