// What the codecs need to know of each message and operation, read once from the stubs.

import { type DescField, type DescMessage, getOption, ScalarType } from "@bufbuild/protobuf";
import { type Operations, ROUTES } from "../gen/models.js";
import { OperationSchema, OutcomeSchema } from "../gen/soma/v1/hub_pb.js";
import { type FieldRules, field as rulesOption } from "../gen/soma/v1/options_pb.js";

/** A message as a plain object, with members in camelCase. */
export type Members = Record<string, unknown>;

export interface Field {
  name: string;
  jsonName: string;
  number: number;
  kind: "message" | "enum" | "json" | "text" | "bytes" | "flag" | "double" | "integer";
  many: "list" | "map" | undefined;
  /** Whether a reply that leaves it out means "unset", and not a blank value. */
  optional: boolean;
  /** Whether an integer has 32 bits. */
  narrow: boolean;
  message: DescMessage | undefined;
  /** The names of an enum's values, by number. */
  choices: string[];
  rules: FieldRules;
}

export interface Shape {
  name: string;
  byName: Map<string, Field>;
  byJsonName: Map<string, Field>;
  byNumber: Map<number, Field>;
  withBlanks: Field[];
}

export interface Rpc {
  name: keyof Operations;
  /** Its field in a batch's `Operation`. */
  number: number;
  request: DescMessage;
  response: DescMessage;
}

const KINDS: Partial<Record<ScalarType, Field["kind"]>> = {
  [ScalarType.STRING]: "text",
  [ScalarType.BYTES]: "bytes",
  [ScalarType.BOOL]: "flag",
  [ScalarType.DOUBLE]: "double",
};
const shapes = new Map<DescMessage, Shape>();

export function shapeOf(message: DescMessage): Shape {
  let shape = shapes.get(message);
  if (!shape) {
    const fields = message.fields.map(describe);
    shape = {
      name: message.name,
      byName: new Map(fields.map((field) => [field.name, field])),
      byJsonName: new Map(fields.map((field) => [field.jsonName, field])),
      byNumber: new Map(fields.map((field) => [field.number, field])),
      withBlanks: fields.filter((field) => !field.optional),
    };
    shapes.set(message, shape);
  }
  return shape;
}

function describe(field: DescField): Field {
  const rules = getOption(field, rulesOption);
  const many =
    field.fieldKind === "list" || field.fieldKind === "map" ? field.fieldKind : undefined;
  const choices: string[] = [];
  for (const value of field.enum?.values ?? [])
    choices[value.number] = value.localName.toLowerCase();
  let kind: Field["kind"] = rules.jsonText ? "json" : field.message ? "message" : "enum";
  if (field.scalar && !rules.jsonText) kind = KINDS[field.scalar] ?? "integer";
  return {
    name: field.jsonName,
    jsonName: field.name,
    number: field.number,
    kind,
    many,
    optional: !many && (field.proto.proto3Optional || !!field.oneof || !!field.message),
    narrow: field.scalar === ScalarType.INT32,
    message: field.message,
    choices,
    rules,
  };
}

const BLANKS = { text: "", enum: "unspecified", flag: false, double: 0, integer: 0 } as Members;

/** A reply's members before any has been read. */
export function blank(shape: Shape): Members {
  const members: Members = {};
  for (const { name, many, kind } of shape.withBlanks) {
    if (many) members[name] = many === "list" ? [] : {};
    else members[name] = kind === "bytes" ? new Uint8Array() : BLANKS[kind];
  }
  return members;
}

/** Times are Unix seconds, for which a caller may give a `Date`. */
export function unlessDate(value: unknown): unknown {
  return value instanceof Date ? value.getTime() / 1000 : value;
}

function rpcOf(name: string): [string, Rpc] {
  const [asked, answered] = [OperationSchema, OutcomeSchema].map((holder) =>
    holder.fields.find((field) => field.jsonName === name),
  );
  const rpc = { name, number: asked?.number, request: asked?.message, response: answered?.message };
  return [name, rpc as Rpc];
}

export const RPCS = Object.fromEntries(Object.keys(ROUTES).map(rpcOf)) as Record<Rpc["name"], Rpc>;
