// @generated from proto/soma/v1. Do not edit.
export * from "./soma/v1/accounts_pb.js";
export * from "./soma/v1/delegation_pb.js";
export * from "./soma/v1/envelope_pb.js";
export * from "./soma/v1/facts_pb.js";
export * from "./soma/v1/federation_pb.js";
export * from "./soma/v1/history_pb.js";
export * from "./soma/v1/hub_pb.js";
export * from "./soma/v1/inspection_pb.js";
export * from "./soma/v1/memory_pb.js";
export * from "./soma/v1/operations_pb.js";
export * from "./soma/v1/options_pb.js";
export * from "./soma/v1/payment_pb.js";
export * from "./soma/v1/registry_pb.js";
export * from "./soma/v1/work_pb.js";
