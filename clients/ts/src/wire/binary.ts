// Plain objects to protobuf and back, in one pass and with no message objects in between.

import type { DescMessage } from "@bufbuild/protobuf";
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { invalid } from "../errors.js";
import { stringify } from "./json.js";
import { blank, type Field, type Members, type Shape, shapeOf, unlessDate } from "./shapes.js";

const { Varint, Bit64, LengthDelimited } = WireType;

/** Encodes a request, or throws a refusal that names the member at fault. */
export function encode(message: DescMessage, members: unknown): Uint8Array {
  const writer = new BinaryWriter();
  writeMembers(writer, shapeOf(message), members, "the request");
  return writer.finish();
}

function writeMembers(writer: BinaryWriter, shape: Shape, members: unknown, path: string): void {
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
        writer.tag(field.number, LengthDelimited).fork().tag(1, LengthDelimited).string(key);
        writeValue(writer, field, 2, item);
        writer.join();
      }
    } else {
      writeValue(writer, field, field.number, value);
    }
  }
}

function writeValue(writer: BinaryWriter, field: Field, number: number, value: unknown): void {
  const { name } = field;
  switch (field.kind) {
    case "message":
      writer.tag(number, LengthDelimited).fork();
      writeMembers(writer, shapeOf(field.message as DescMessage), value, name);
      writer.join();
      return;
    case "json":
      writer.tag(number, LengthDelimited).string(stringify(value, name));
      return;
    case "text":
      if (typeof value !== "string") throw wrongType(name, "a string", value);
      if (/\p{Cs}/u.test(value)) throw invalid("encoding", `${name} has half a surrogate pair`);
      writer.tag(number, LengthDelimited).string(value);
      return;
    case "bytes":
      if (!(value instanceof Uint8Array)) throw wrongType(name, "a Uint8Array", value);
      writer.tag(number, LengthDelimited).bytes(value);
      return;
    case "flag":
      if (typeof value !== "boolean") throw wrongType(name, "true or false", value);
      writer.tag(number, Varint).bool(value);
      return;
    case "enum": {
      const choice = field.choices.indexOf(value as string);
      if (choice < 1) throw wrongType(name, `one of ${field.choices.slice(1).join(", ")}`, value);
      writer.tag(number, Varint).int32(choice);
      return;
    }
    case "double": {
      const amount = unlessDate(value);
      if (!Number.isFinite(amount)) throw wrongType(name, "a finite number", value);
      writer.tag(number, Bit64).double(amount as number);
      return;
    }
    case "integer":
      if (!Number.isSafeInteger(value)) throw wrongType(name, "a whole number", value);
      if (field.narrow && (value as number) !== ((value as number) | 0)) {
        throw invalid("range", `${name} is ${value}, which is out of range`);
      }
      writer.tag(number, Varint).int64(value as number);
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

export function decode(message: DescMessage, bytes: Uint8Array): Members {
  return readMembers(new BinaryReader(bytes), shapeOf(message), bytes.length);
}

function readMembers(reader: BinaryReader, shape: Shape, end: number): Members {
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

function readItems(reader: BinaryReader, field: Field, wireType: WireType, items: unknown[]): void {
  const isPacked =
    wireType === LengthDelimited && ["enum", "flag", "double", "integer"].includes(field.kind);
  if (!isPacked) items.push(readValue(reader, field));
  else
    for (const end = reader.uint32() + reader.pos; reader.pos < end; )
      items.push(readValue(reader, field));
}

function readEntry(reader: BinaryReader, field: Field, entries: Members): void {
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

function readValue(reader: BinaryReader, field: Field): unknown {
  switch (field.kind) {
    case "message": {
      const end = reader.uint32() + reader.pos;
      return readMembers(reader, shapeOf(field.message as DescMessage), end);
    }
    case "json":
      return JSON.parse(readText(reader));
    case "text":
      return readText(reader);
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

// The usual decoder drops a leading byte order mark, which a signature covers.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

function readText(reader: BinaryReader): string {
  return utf8.decode(reader.bytes());
}
