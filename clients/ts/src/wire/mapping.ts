// Plain objects to the protocol's JSON form and back. That form has its names in snake_case.

import type { DescMessage } from "@bufbuild/protobuf";
import { blank, type Field, type Members, shapeOf, unlessDate } from "./shapes.js";

type Convert = (field: Field, value: unknown) => unknown;

/** The members that this release lacks stand beside the others. A `request` has none of the hub's. */
export function toJson(message: DescMessage, members: object, request = false): Members {
  const write: Convert = (field, value) => {
    if (field.message) return toJson(field.message, value as object, request);
    if (field.kind === "bytes") return Buffer.from(value as Uint8Array).toString("base64");
    return field.kind === "double" ? unlessDate(value) : value;
  };
  const shape = shapeOf(message);
  const json: Members = {};
  let others: unknown;
  for (const name of Object.keys(members)) {
    const value = (members as Members)[name];
    const field = shape.byName.get(name);
    if (value === undefined || value === null || (request && field?.rules.hubOwned)) continue;
    if (field?.rules.otherMembers) others = { ...(value as Members), ...(others as Members) };
    // A member that was added by hand stays, so that it cannot pass for one that was signed.
    else if (!field) others = { [`${name} (unknown)`]: value, ...(others as Members) };
    else if (!(field.rules.omitEmpty && (value as []).length === 0)) {
      json[field.jsonName] = each(field, value, write);
    }
  }
  return others ? { ...others, ...json } : json;
}

export function fromJson(message: DescMessage, json: object): Members {
  const shape = shapeOf(message);
  const members = blank(shape);
  const others: [string, unknown][] = [];
  for (const [name, value] of Object.entries(json)) {
    const field = shape.byJsonName.get(name);
    if (!field) others.push([name, value]);
    else if (value !== null) members[field.name] = each(field, value, read);
  }
  if (others.length && shape.byName.has("otherMembers")) {
    members.otherMembers = Object.fromEntries(others);
  }
  return members;
}

const read: Convert = (field, value) => {
  if (field.message) return fromJson(field.message, value as object);
  if (typeof value === "bigint" && field.kind !== "json") return Number(value);
  return field.kind === "bytes" ? new Uint8Array(Buffer.from(value as string, "base64")) : value;
};

function each(field: Field, value: unknown, convert: Convert): unknown {
  if (!field.many) return convert(field, value);
  if (field.many === "list") return (value as unknown[]).map((item) => convert(field, item));
  const entries = Object.entries(value as Members);
  return Object.fromEntries(entries.map(([key, item]) => [key, convert(field, item)]));
}
