package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
 * write is safe to repeat.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class HubServiceGrpc {

  private HubServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.HubService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.SendRequest,
      soma.v1.SendResponse> getSendMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Send",
      requestType = soma.v1.SendRequest.class,
      responseType = soma.v1.SendResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SendRequest,
      soma.v1.SendResponse> getSendMethod() {
    io.grpc.MethodDescriptor<soma.v1.SendRequest, soma.v1.SendResponse> getSendMethod;
    if ((getSendMethod = HubServiceGrpc.getSendMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getSendMethod = HubServiceGrpc.getSendMethod) == null) {
          HubServiceGrpc.getSendMethod = getSendMethod =
              io.grpc.MethodDescriptor.<soma.v1.SendRequest, soma.v1.SendResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Send"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SendRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SendResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Send"))
              .build();
        }
      }
    }
    return getSendMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.InboxRequest,
      soma.v1.InboxResponse> getInboxMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Inbox",
      requestType = soma.v1.InboxRequest.class,
      responseType = soma.v1.InboxResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<soma.v1.InboxRequest,
      soma.v1.InboxResponse> getInboxMethod() {
    io.grpc.MethodDescriptor<soma.v1.InboxRequest, soma.v1.InboxResponse> getInboxMethod;
    if ((getInboxMethod = HubServiceGrpc.getInboxMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getInboxMethod = HubServiceGrpc.getInboxMethod) == null) {
          HubServiceGrpc.getInboxMethod = getInboxMethod =
              io.grpc.MethodDescriptor.<soma.v1.InboxRequest, soma.v1.InboxResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Inbox"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.InboxRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.InboxResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Inbox"))
              .build();
        }
      }
    }
    return getInboxMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListInboxRequest,
      soma.v1.ListInboxResponse> getListInboxMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListInbox",
      requestType = soma.v1.ListInboxRequest.class,
      responseType = soma.v1.ListInboxResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListInboxRequest,
      soma.v1.ListInboxResponse> getListInboxMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListInboxRequest, soma.v1.ListInboxResponse> getListInboxMethod;
    if ((getListInboxMethod = HubServiceGrpc.getListInboxMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListInboxMethod = HubServiceGrpc.getListInboxMethod) == null) {
          HubServiceGrpc.getListInboxMethod = getListInboxMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListInboxRequest, soma.v1.ListInboxResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListInbox"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListInboxRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListInboxResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListInbox"))
              .build();
        }
      }
    }
    return getListInboxMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ClaimRequest,
      soma.v1.ClaimResponse> getClaimMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Claim",
      requestType = soma.v1.ClaimRequest.class,
      responseType = soma.v1.ClaimResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ClaimRequest,
      soma.v1.ClaimResponse> getClaimMethod() {
    io.grpc.MethodDescriptor<soma.v1.ClaimRequest, soma.v1.ClaimResponse> getClaimMethod;
    if ((getClaimMethod = HubServiceGrpc.getClaimMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getClaimMethod = HubServiceGrpc.getClaimMethod) == null) {
          HubServiceGrpc.getClaimMethod = getClaimMethod =
              io.grpc.MethodDescriptor.<soma.v1.ClaimRequest, soma.v1.ClaimResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Claim"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ClaimRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ClaimResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Claim"))
              .build();
        }
      }
    }
    return getClaimMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.HeartbeatRequest,
      soma.v1.HeartbeatResponse> getHeartbeatMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Heartbeat",
      requestType = soma.v1.HeartbeatRequest.class,
      responseType = soma.v1.HeartbeatResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.HeartbeatRequest,
      soma.v1.HeartbeatResponse> getHeartbeatMethod() {
    io.grpc.MethodDescriptor<soma.v1.HeartbeatRequest, soma.v1.HeartbeatResponse> getHeartbeatMethod;
    if ((getHeartbeatMethod = HubServiceGrpc.getHeartbeatMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getHeartbeatMethod = HubServiceGrpc.getHeartbeatMethod) == null) {
          HubServiceGrpc.getHeartbeatMethod = getHeartbeatMethod =
              io.grpc.MethodDescriptor.<soma.v1.HeartbeatRequest, soma.v1.HeartbeatResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Heartbeat"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.HeartbeatRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.HeartbeatResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Heartbeat"))
              .build();
        }
      }
    }
    return getHeartbeatMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.CompleteRequest,
      soma.v1.CompleteResponse> getCompleteMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Complete",
      requestType = soma.v1.CompleteRequest.class,
      responseType = soma.v1.CompleteResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.CompleteRequest,
      soma.v1.CompleteResponse> getCompleteMethod() {
    io.grpc.MethodDescriptor<soma.v1.CompleteRequest, soma.v1.CompleteResponse> getCompleteMethod;
    if ((getCompleteMethod = HubServiceGrpc.getCompleteMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getCompleteMethod = HubServiceGrpc.getCompleteMethod) == null) {
          HubServiceGrpc.getCompleteMethod = getCompleteMethod =
              io.grpc.MethodDescriptor.<soma.v1.CompleteRequest, soma.v1.CompleteResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Complete"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CompleteRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CompleteResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Complete"))
              .build();
        }
      }
    }
    return getCompleteMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.FailRequest,
      soma.v1.FailResponse> getFailMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Fail",
      requestType = soma.v1.FailRequest.class,
      responseType = soma.v1.FailResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.FailRequest,
      soma.v1.FailResponse> getFailMethod() {
    io.grpc.MethodDescriptor<soma.v1.FailRequest, soma.v1.FailResponse> getFailMethod;
    if ((getFailMethod = HubServiceGrpc.getFailMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getFailMethod = HubServiceGrpc.getFailMethod) == null) {
          HubServiceGrpc.getFailMethod = getFailMethod =
              io.grpc.MethodDescriptor.<soma.v1.FailRequest, soma.v1.FailResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Fail"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.FailRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.FailResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Fail"))
              .build();
        }
      }
    }
    return getFailMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.DeclineRequest,
      soma.v1.DeclineResponse> getDeclineMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Decline",
      requestType = soma.v1.DeclineRequest.class,
      responseType = soma.v1.DeclineResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.DeclineRequest,
      soma.v1.DeclineResponse> getDeclineMethod() {
    io.grpc.MethodDescriptor<soma.v1.DeclineRequest, soma.v1.DeclineResponse> getDeclineMethod;
    if ((getDeclineMethod = HubServiceGrpc.getDeclineMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getDeclineMethod = HubServiceGrpc.getDeclineMethod) == null) {
          HubServiceGrpc.getDeclineMethod = getDeclineMethod =
              io.grpc.MethodDescriptor.<soma.v1.DeclineRequest, soma.v1.DeclineResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Decline"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.DeclineRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.DeclineResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Decline"))
              .build();
        }
      }
    }
    return getDeclineMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.CancelRequest,
      soma.v1.CancelResponse> getCancelMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Cancel",
      requestType = soma.v1.CancelRequest.class,
      responseType = soma.v1.CancelResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.CancelRequest,
      soma.v1.CancelResponse> getCancelMethod() {
    io.grpc.MethodDescriptor<soma.v1.CancelRequest, soma.v1.CancelResponse> getCancelMethod;
    if ((getCancelMethod = HubServiceGrpc.getCancelMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getCancelMethod = HubServiceGrpc.getCancelMethod) == null) {
          HubServiceGrpc.getCancelMethod = getCancelMethod =
              io.grpc.MethodDescriptor.<soma.v1.CancelRequest, soma.v1.CancelResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Cancel"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CancelRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CancelResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Cancel"))
              .build();
        }
      }
    }
    return getCancelMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RetryRequest,
      soma.v1.RetryResponse> getRetryMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Retry",
      requestType = soma.v1.RetryRequest.class,
      responseType = soma.v1.RetryResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RetryRequest,
      soma.v1.RetryResponse> getRetryMethod() {
    io.grpc.MethodDescriptor<soma.v1.RetryRequest, soma.v1.RetryResponse> getRetryMethod;
    if ((getRetryMethod = HubServiceGrpc.getRetryMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getRetryMethod = HubServiceGrpc.getRetryMethod) == null) {
          HubServiceGrpc.getRetryMethod = getRetryMethod =
              io.grpc.MethodDescriptor.<soma.v1.RetryRequest, soma.v1.RetryResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Retry"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RetryRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RetryResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Retry"))
              .build();
        }
      }
    }
    return getRetryMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetRequest,
      soma.v1.GetResponse> getGetMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Get",
      requestType = soma.v1.GetRequest.class,
      responseType = soma.v1.GetResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetRequest,
      soma.v1.GetResponse> getGetMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetRequest, soma.v1.GetResponse> getGetMethod;
    if ((getGetMethod = HubServiceGrpc.getGetMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getGetMethod = HubServiceGrpc.getGetMethod) == null) {
          HubServiceGrpc.getGetMethod = getGetMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetRequest, soma.v1.GetResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Get"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Get"))
              .build();
        }
      }
    }
    return getGetMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListRequest,
      soma.v1.ListResponse> getListMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "List",
      requestType = soma.v1.ListRequest.class,
      responseType = soma.v1.ListResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListRequest,
      soma.v1.ListResponse> getListMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListRequest, soma.v1.ListResponse> getListMethod;
    if ((getListMethod = HubServiceGrpc.getListMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListMethod = HubServiceGrpc.getListMethod) == null) {
          HubServiceGrpc.getListMethod = getListMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListRequest, soma.v1.ListResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "List"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("List"))
              .build();
        }
      }
    }
    return getListMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RecordStepRequest,
      soma.v1.RecordStepResponse> getRecordStepMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RecordStep",
      requestType = soma.v1.RecordStepRequest.class,
      responseType = soma.v1.RecordStepResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RecordStepRequest,
      soma.v1.RecordStepResponse> getRecordStepMethod() {
    io.grpc.MethodDescriptor<soma.v1.RecordStepRequest, soma.v1.RecordStepResponse> getRecordStepMethod;
    if ((getRecordStepMethod = HubServiceGrpc.getRecordStepMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getRecordStepMethod = HubServiceGrpc.getRecordStepMethod) == null) {
          HubServiceGrpc.getRecordStepMethod = getRecordStepMethod =
              io.grpc.MethodDescriptor.<soma.v1.RecordStepRequest, soma.v1.RecordStepResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RecordStep"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RecordStepRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RecordStepResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("RecordStep"))
              .build();
        }
      }
    }
    return getRecordStepMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetStepRequest,
      soma.v1.GetStepResponse> getGetStepMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetStep",
      requestType = soma.v1.GetStepRequest.class,
      responseType = soma.v1.GetStepResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetStepRequest,
      soma.v1.GetStepResponse> getGetStepMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetStepRequest, soma.v1.GetStepResponse> getGetStepMethod;
    if ((getGetStepMethod = HubServiceGrpc.getGetStepMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getGetStepMethod = HubServiceGrpc.getGetStepMethod) == null) {
          HubServiceGrpc.getGetStepMethod = getGetStepMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetStepRequest, soma.v1.GetStepResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetStep"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetStepRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetStepResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("GetStep"))
              .build();
        }
      }
    }
    return getGetStepMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListStepsRequest,
      soma.v1.ListStepsResponse> getListStepsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListSteps",
      requestType = soma.v1.ListStepsRequest.class,
      responseType = soma.v1.ListStepsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListStepsRequest,
      soma.v1.ListStepsResponse> getListStepsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListStepsRequest, soma.v1.ListStepsResponse> getListStepsMethod;
    if ((getListStepsMethod = HubServiceGrpc.getListStepsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListStepsMethod = HubServiceGrpc.getListStepsMethod) == null) {
          HubServiceGrpc.getListStepsMethod = getListStepsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListStepsRequest, soma.v1.ListStepsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListSteps"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListStepsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListStepsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListSteps"))
              .build();
        }
      }
    }
    return getListStepsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SuspendRequest,
      soma.v1.SuspendResponse> getSuspendMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Suspend",
      requestType = soma.v1.SuspendRequest.class,
      responseType = soma.v1.SuspendResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SuspendRequest,
      soma.v1.SuspendResponse> getSuspendMethod() {
    io.grpc.MethodDescriptor<soma.v1.SuspendRequest, soma.v1.SuspendResponse> getSuspendMethod;
    if ((getSuspendMethod = HubServiceGrpc.getSuspendMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getSuspendMethod = HubServiceGrpc.getSuspendMethod) == null) {
          HubServiceGrpc.getSuspendMethod = getSuspendMethod =
              io.grpc.MethodDescriptor.<soma.v1.SuspendRequest, soma.v1.SuspendResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Suspend"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SuspendRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SuspendResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Suspend"))
              .build();
        }
      }
    }
    return getSuspendMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListChildEndsRequest,
      soma.v1.ListChildEndsResponse> getListChildEndsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListChildEnds",
      requestType = soma.v1.ListChildEndsRequest.class,
      responseType = soma.v1.ListChildEndsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListChildEndsRequest,
      soma.v1.ListChildEndsResponse> getListChildEndsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListChildEndsRequest, soma.v1.ListChildEndsResponse> getListChildEndsMethod;
    if ((getListChildEndsMethod = HubServiceGrpc.getListChildEndsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListChildEndsMethod = HubServiceGrpc.getListChildEndsMethod) == null) {
          HubServiceGrpc.getListChildEndsMethod = getListChildEndsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListChildEndsRequest, soma.v1.ListChildEndsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListChildEnds"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListChildEndsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListChildEndsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListChildEnds"))
              .build();
        }
      }
    }
    return getListChildEndsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.AskRequest,
      soma.v1.AskResponse> getAskMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Ask",
      requestType = soma.v1.AskRequest.class,
      responseType = soma.v1.AskResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.AskRequest,
      soma.v1.AskResponse> getAskMethod() {
    io.grpc.MethodDescriptor<soma.v1.AskRequest, soma.v1.AskResponse> getAskMethod;
    if ((getAskMethod = HubServiceGrpc.getAskMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getAskMethod = HubServiceGrpc.getAskMethod) == null) {
          HubServiceGrpc.getAskMethod = getAskMethod =
              io.grpc.MethodDescriptor.<soma.v1.AskRequest, soma.v1.AskResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Ask"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AskRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AskResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Ask"))
              .build();
        }
      }
    }
    return getAskMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.AnswerRequest,
      soma.v1.AnswerResponse> getAnswerMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Answer",
      requestType = soma.v1.AnswerRequest.class,
      responseType = soma.v1.AnswerResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.AnswerRequest,
      soma.v1.AnswerResponse> getAnswerMethod() {
    io.grpc.MethodDescriptor<soma.v1.AnswerRequest, soma.v1.AnswerResponse> getAnswerMethod;
    if ((getAnswerMethod = HubServiceGrpc.getAnswerMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getAnswerMethod = HubServiceGrpc.getAnswerMethod) == null) {
          HubServiceGrpc.getAnswerMethod = getAnswerMethod =
              io.grpc.MethodDescriptor.<soma.v1.AnswerRequest, soma.v1.AnswerResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Answer"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AnswerRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AnswerResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Answer"))
              .build();
        }
      }
    }
    return getAnswerMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetQuestionRequest,
      soma.v1.GetQuestionResponse> getGetQuestionMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetQuestion",
      requestType = soma.v1.GetQuestionRequest.class,
      responseType = soma.v1.GetQuestionResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetQuestionRequest,
      soma.v1.GetQuestionResponse> getGetQuestionMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetQuestionRequest, soma.v1.GetQuestionResponse> getGetQuestionMethod;
    if ((getGetQuestionMethod = HubServiceGrpc.getGetQuestionMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getGetQuestionMethod = HubServiceGrpc.getGetQuestionMethod) == null) {
          HubServiceGrpc.getGetQuestionMethod = getGetQuestionMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetQuestionRequest, soma.v1.GetQuestionResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetQuestion"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetQuestionRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetQuestionResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("GetQuestion"))
              .build();
        }
      }
    }
    return getGetQuestionMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListQuestionsRequest,
      soma.v1.ListQuestionsResponse> getListQuestionsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListQuestions",
      requestType = soma.v1.ListQuestionsRequest.class,
      responseType = soma.v1.ListQuestionsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListQuestionsRequest,
      soma.v1.ListQuestionsResponse> getListQuestionsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListQuestionsRequest, soma.v1.ListQuestionsResponse> getListQuestionsMethod;
    if ((getListQuestionsMethod = HubServiceGrpc.getListQuestionsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListQuestionsMethod = HubServiceGrpc.getListQuestionsMethod) == null) {
          HubServiceGrpc.getListQuestionsMethod = getListQuestionsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListQuestionsRequest, soma.v1.ListQuestionsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListQuestions"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListQuestionsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListQuestionsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListQuestions"))
              .build();
        }
      }
    }
    return getListQuestionsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.EmitRequest,
      soma.v1.EmitResponse> getEmitMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Emit",
      requestType = soma.v1.EmitRequest.class,
      responseType = soma.v1.EmitResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.EmitRequest,
      soma.v1.EmitResponse> getEmitMethod() {
    io.grpc.MethodDescriptor<soma.v1.EmitRequest, soma.v1.EmitResponse> getEmitMethod;
    if ((getEmitMethod = HubServiceGrpc.getEmitMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getEmitMethod = HubServiceGrpc.getEmitMethod) == null) {
          HubServiceGrpc.getEmitMethod = getEmitMethod =
              io.grpc.MethodDescriptor.<soma.v1.EmitRequest, soma.v1.EmitResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Emit"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.EmitRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.EmitResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Emit"))
              .build();
        }
      }
    }
    return getEmitMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListEventsRequest,
      soma.v1.ListEventsResponse> getListEventsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListEvents",
      requestType = soma.v1.ListEventsRequest.class,
      responseType = soma.v1.ListEventsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListEventsRequest,
      soma.v1.ListEventsResponse> getListEventsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListEventsRequest, soma.v1.ListEventsResponse> getListEventsMethod;
    if ((getListEventsMethod = HubServiceGrpc.getListEventsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListEventsMethod = HubServiceGrpc.getListEventsMethod) == null) {
          HubServiceGrpc.getListEventsMethod = getListEventsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListEventsRequest, soma.v1.ListEventsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListEvents"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListEventsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListEventsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListEvents"))
              .build();
        }
      }
    }
    return getListEventsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SpendRequest,
      soma.v1.SpendResponse> getSpendMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Spend",
      requestType = soma.v1.SpendRequest.class,
      responseType = soma.v1.SpendResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SpendRequest,
      soma.v1.SpendResponse> getSpendMethod() {
    io.grpc.MethodDescriptor<soma.v1.SpendRequest, soma.v1.SpendResponse> getSpendMethod;
    if ((getSpendMethod = HubServiceGrpc.getSpendMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getSpendMethod = HubServiceGrpc.getSpendMethod) == null) {
          HubServiceGrpc.getSpendMethod = getSpendMethod =
              io.grpc.MethodDescriptor.<soma.v1.SpendRequest, soma.v1.SpendResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Spend"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SpendRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SpendResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Spend"))
              .build();
        }
      }
    }
    return getSpendMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ReserveRequest,
      soma.v1.ReserveResponse> getReserveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Reserve",
      requestType = soma.v1.ReserveRequest.class,
      responseType = soma.v1.ReserveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ReserveRequest,
      soma.v1.ReserveResponse> getReserveMethod() {
    io.grpc.MethodDescriptor<soma.v1.ReserveRequest, soma.v1.ReserveResponse> getReserveMethod;
    if ((getReserveMethod = HubServiceGrpc.getReserveMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getReserveMethod = HubServiceGrpc.getReserveMethod) == null) {
          HubServiceGrpc.getReserveMethod = getReserveMethod =
              io.grpc.MethodDescriptor.<soma.v1.ReserveRequest, soma.v1.ReserveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Reserve"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ReserveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ReserveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Reserve"))
              .build();
        }
      }
    }
    return getReserveMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SettleRequest,
      soma.v1.SettleResponse> getSettleMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Settle",
      requestType = soma.v1.SettleRequest.class,
      responseType = soma.v1.SettleResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SettleRequest,
      soma.v1.SettleResponse> getSettleMethod() {
    io.grpc.MethodDescriptor<soma.v1.SettleRequest, soma.v1.SettleResponse> getSettleMethod;
    if ((getSettleMethod = HubServiceGrpc.getSettleMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getSettleMethod = HubServiceGrpc.getSettleMethod) == null) {
          HubServiceGrpc.getSettleMethod = getSettleMethod =
              io.grpc.MethodDescriptor.<soma.v1.SettleRequest, soma.v1.SettleResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Settle"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SettleRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SettleResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Settle"))
              .build();
        }
      }
    }
    return getSettleMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SetLimitRequest,
      soma.v1.SetLimitResponse> getSetLimitMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "SetLimit",
      requestType = soma.v1.SetLimitRequest.class,
      responseType = soma.v1.SetLimitResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SetLimitRequest,
      soma.v1.SetLimitResponse> getSetLimitMethod() {
    io.grpc.MethodDescriptor<soma.v1.SetLimitRequest, soma.v1.SetLimitResponse> getSetLimitMethod;
    if ((getSetLimitMethod = HubServiceGrpc.getSetLimitMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getSetLimitMethod = HubServiceGrpc.getSetLimitMethod) == null) {
          HubServiceGrpc.getSetLimitMethod = getSetLimitMethod =
              io.grpc.MethodDescriptor.<soma.v1.SetLimitRequest, soma.v1.SetLimitResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "SetLimit"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SetLimitRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SetLimitResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("SetLimit"))
              .build();
        }
      }
    }
    return getSetLimitMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListLimitsRequest,
      soma.v1.ListLimitsResponse> getListLimitsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListLimits",
      requestType = soma.v1.ListLimitsRequest.class,
      responseType = soma.v1.ListLimitsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListLimitsRequest,
      soma.v1.ListLimitsResponse> getListLimitsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListLimitsRequest, soma.v1.ListLimitsResponse> getListLimitsMethod;
    if ((getListLimitsMethod = HubServiceGrpc.getListLimitsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListLimitsMethod = HubServiceGrpc.getListLimitsMethod) == null) {
          HubServiceGrpc.getListLimitsMethod = getListLimitsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListLimitsRequest, soma.v1.ListLimitsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListLimits"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListLimitsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListLimitsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListLimits"))
              .build();
        }
      }
    }
    return getListLimitsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RemoveLimitRequest,
      soma.v1.RemoveLimitResponse> getRemoveLimitMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RemoveLimit",
      requestType = soma.v1.RemoveLimitRequest.class,
      responseType = soma.v1.RemoveLimitResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RemoveLimitRequest,
      soma.v1.RemoveLimitResponse> getRemoveLimitMethod() {
    io.grpc.MethodDescriptor<soma.v1.RemoveLimitRequest, soma.v1.RemoveLimitResponse> getRemoveLimitMethod;
    if ((getRemoveLimitMethod = HubServiceGrpc.getRemoveLimitMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getRemoveLimitMethod = HubServiceGrpc.getRemoveLimitMethod) == null) {
          HubServiceGrpc.getRemoveLimitMethod = getRemoveLimitMethod =
              io.grpc.MethodDescriptor.<soma.v1.RemoveLimitRequest, soma.v1.RemoveLimitResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RemoveLimit"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveLimitRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveLimitResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("RemoveLimit"))
              .build();
        }
      }
    }
    return getRemoveLimitMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ApproveRequest,
      soma.v1.ApproveResponse> getApproveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Approve",
      requestType = soma.v1.ApproveRequest.class,
      responseType = soma.v1.ApproveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ApproveRequest,
      soma.v1.ApproveResponse> getApproveMethod() {
    io.grpc.MethodDescriptor<soma.v1.ApproveRequest, soma.v1.ApproveResponse> getApproveMethod;
    if ((getApproveMethod = HubServiceGrpc.getApproveMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getApproveMethod = HubServiceGrpc.getApproveMethod) == null) {
          HubServiceGrpc.getApproveMethod = getApproveMethod =
              io.grpc.MethodDescriptor.<soma.v1.ApproveRequest, soma.v1.ApproveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Approve"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ApproveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ApproveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Approve"))
              .build();
        }
      }
    }
    return getApproveMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RouteRequest,
      soma.v1.RouteResponse> getRouteMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Route",
      requestType = soma.v1.RouteRequest.class,
      responseType = soma.v1.RouteResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RouteRequest,
      soma.v1.RouteResponse> getRouteMethod() {
    io.grpc.MethodDescriptor<soma.v1.RouteRequest, soma.v1.RouteResponse> getRouteMethod;
    if ((getRouteMethod = HubServiceGrpc.getRouteMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getRouteMethod = HubServiceGrpc.getRouteMethod) == null) {
          HubServiceGrpc.getRouteMethod = getRouteMethod =
              io.grpc.MethodDescriptor.<soma.v1.RouteRequest, soma.v1.RouteResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Route"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RouteRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RouteResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Route"))
              .build();
        }
      }
    }
    return getRouteMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.TreeRequest,
      soma.v1.TreeResponse> getTreeMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Tree",
      requestType = soma.v1.TreeRequest.class,
      responseType = soma.v1.TreeResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.TreeRequest,
      soma.v1.TreeResponse> getTreeMethod() {
    io.grpc.MethodDescriptor<soma.v1.TreeRequest, soma.v1.TreeResponse> getTreeMethod;
    if ((getTreeMethod = HubServiceGrpc.getTreeMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getTreeMethod = HubServiceGrpc.getTreeMethod) == null) {
          HubServiceGrpc.getTreeMethod = getTreeMethod =
              io.grpc.MethodDescriptor.<soma.v1.TreeRequest, soma.v1.TreeResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Tree"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.TreeRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.TreeResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Tree"))
              .build();
        }
      }
    }
    return getTreeMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.UsageRequest,
      soma.v1.UsageResponse> getUsageMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Usage",
      requestType = soma.v1.UsageRequest.class,
      responseType = soma.v1.UsageResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.UsageRequest,
      soma.v1.UsageResponse> getUsageMethod() {
    io.grpc.MethodDescriptor<soma.v1.UsageRequest, soma.v1.UsageResponse> getUsageMethod;
    if ((getUsageMethod = HubServiceGrpc.getUsageMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getUsageMethod = HubServiceGrpc.getUsageMethod) == null) {
          HubServiceGrpc.getUsageMethod = getUsageMethod =
              io.grpc.MethodDescriptor.<soma.v1.UsageRequest, soma.v1.UsageResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Usage"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.UsageRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.UsageResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Usage"))
              .build();
        }
      }
    }
    return getUsageMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.VerifyRequest,
      soma.v1.VerifyResponse> getVerifyMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Verify",
      requestType = soma.v1.VerifyRequest.class,
      responseType = soma.v1.VerifyResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.VerifyRequest,
      soma.v1.VerifyResponse> getVerifyMethod() {
    io.grpc.MethodDescriptor<soma.v1.VerifyRequest, soma.v1.VerifyResponse> getVerifyMethod;
    if ((getVerifyMethod = HubServiceGrpc.getVerifyMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getVerifyMethod = HubServiceGrpc.getVerifyMethod) == null) {
          HubServiceGrpc.getVerifyMethod = getVerifyMethod =
              io.grpc.MethodDescriptor.<soma.v1.VerifyRequest, soma.v1.VerifyResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Verify"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.VerifyRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.VerifyResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Verify"))
              .build();
        }
      }
    }
    return getVerifyMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.PayRequest,
      soma.v1.PayResponse> getPayMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Pay",
      requestType = soma.v1.PayRequest.class,
      responseType = soma.v1.PayResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.PayRequest,
      soma.v1.PayResponse> getPayMethod() {
    io.grpc.MethodDescriptor<soma.v1.PayRequest, soma.v1.PayResponse> getPayMethod;
    if ((getPayMethod = HubServiceGrpc.getPayMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getPayMethod = HubServiceGrpc.getPayMethod) == null) {
          HubServiceGrpc.getPayMethod = getPayMethod =
              io.grpc.MethodDescriptor.<soma.v1.PayRequest, soma.v1.PayResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Pay"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PayRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PayResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Pay"))
              .build();
        }
      }
    }
    return getPayMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListPaymentsRequest,
      soma.v1.ListPaymentsResponse> getListPaymentsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListPayments",
      requestType = soma.v1.ListPaymentsRequest.class,
      responseType = soma.v1.ListPaymentsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListPaymentsRequest,
      soma.v1.ListPaymentsResponse> getListPaymentsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListPaymentsRequest, soma.v1.ListPaymentsResponse> getListPaymentsMethod;
    if ((getListPaymentsMethod = HubServiceGrpc.getListPaymentsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListPaymentsMethod = HubServiceGrpc.getListPaymentsMethod) == null) {
          HubServiceGrpc.getListPaymentsMethod = getListPaymentsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListPaymentsRequest, soma.v1.ListPaymentsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListPayments"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListPaymentsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListPaymentsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListPayments"))
              .build();
        }
      }
    }
    return getListPaymentsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ResolvePaymentRequest,
      soma.v1.ResolvePaymentResponse> getResolvePaymentMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ResolvePayment",
      requestType = soma.v1.ResolvePaymentRequest.class,
      responseType = soma.v1.ResolvePaymentResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ResolvePaymentRequest,
      soma.v1.ResolvePaymentResponse> getResolvePaymentMethod() {
    io.grpc.MethodDescriptor<soma.v1.ResolvePaymentRequest, soma.v1.ResolvePaymentResponse> getResolvePaymentMethod;
    if ((getResolvePaymentMethod = HubServiceGrpc.getResolvePaymentMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getResolvePaymentMethod = HubServiceGrpc.getResolvePaymentMethod) == null) {
          HubServiceGrpc.getResolvePaymentMethod = getResolvePaymentMethod =
              io.grpc.MethodDescriptor.<soma.v1.ResolvePaymentRequest, soma.v1.ResolvePaymentResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ResolvePayment"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ResolvePaymentRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ResolvePaymentResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ResolvePayment"))
              .build();
        }
      }
    }
    return getResolvePaymentMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.StatsRequest,
      soma.v1.StatsResponse> getStatsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Stats",
      requestType = soma.v1.StatsRequest.class,
      responseType = soma.v1.StatsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.StatsRequest,
      soma.v1.StatsResponse> getStatsMethod() {
    io.grpc.MethodDescriptor<soma.v1.StatsRequest, soma.v1.StatsResponse> getStatsMethod;
    if ((getStatsMethod = HubServiceGrpc.getStatsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getStatsMethod = HubServiceGrpc.getStatsMethod) == null) {
          HubServiceGrpc.getStatsMethod = getStatsMethod =
              io.grpc.MethodDescriptor.<soma.v1.StatsRequest, soma.v1.StatsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Stats"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.StatsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.StatsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Stats"))
              .build();
        }
      }
    }
    return getStatsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ActivityRequest,
      soma.v1.ActivityResponse> getActivityMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Activity",
      requestType = soma.v1.ActivityRequest.class,
      responseType = soma.v1.ActivityResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ActivityRequest,
      soma.v1.ActivityResponse> getActivityMethod() {
    io.grpc.MethodDescriptor<soma.v1.ActivityRequest, soma.v1.ActivityResponse> getActivityMethod;
    if ((getActivityMethod = HubServiceGrpc.getActivityMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getActivityMethod = HubServiceGrpc.getActivityMethod) == null) {
          HubServiceGrpc.getActivityMethod = getActivityMethod =
              io.grpc.MethodDescriptor.<soma.v1.ActivityRequest, soma.v1.ActivityResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Activity"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ActivityRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ActivityResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Activity"))
              .build();
        }
      }
    }
    return getActivityMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.PruneRequest,
      soma.v1.PruneResponse> getPruneMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Prune",
      requestType = soma.v1.PruneRequest.class,
      responseType = soma.v1.PruneResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.PruneRequest,
      soma.v1.PruneResponse> getPruneMethod() {
    io.grpc.MethodDescriptor<soma.v1.PruneRequest, soma.v1.PruneResponse> getPruneMethod;
    if ((getPruneMethod = HubServiceGrpc.getPruneMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getPruneMethod = HubServiceGrpc.getPruneMethod) == null) {
          HubServiceGrpc.getPruneMethod = getPruneMethod =
              io.grpc.MethodDescriptor.<soma.v1.PruneRequest, soma.v1.PruneResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Prune"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PruneRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PruneResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Prune"))
              .build();
        }
      }
    }
    return getPruneMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SearchRequest,
      soma.v1.SearchResponse> getSearchMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Search",
      requestType = soma.v1.SearchRequest.class,
      responseType = soma.v1.SearchResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SearchRequest,
      soma.v1.SearchResponse> getSearchMethod() {
    io.grpc.MethodDescriptor<soma.v1.SearchRequest, soma.v1.SearchResponse> getSearchMethod;
    if ((getSearchMethod = HubServiceGrpc.getSearchMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getSearchMethod = HubServiceGrpc.getSearchMethod) == null) {
          HubServiceGrpc.getSearchMethod = getSearchMethod =
              io.grpc.MethodDescriptor.<soma.v1.SearchRequest, soma.v1.SearchResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Search"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SearchRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SearchResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Search"))
              .build();
        }
      }
    }
    return getSearchMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetSummaryRequest,
      soma.v1.GetSummaryResponse> getGetSummaryMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetSummary",
      requestType = soma.v1.GetSummaryRequest.class,
      responseType = soma.v1.GetSummaryResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetSummaryRequest,
      soma.v1.GetSummaryResponse> getGetSummaryMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetSummaryRequest, soma.v1.GetSummaryResponse> getGetSummaryMethod;
    if ((getGetSummaryMethod = HubServiceGrpc.getGetSummaryMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getGetSummaryMethod = HubServiceGrpc.getGetSummaryMethod) == null) {
          HubServiceGrpc.getGetSummaryMethod = getGetSummaryMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetSummaryRequest, soma.v1.GetSummaryResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetSummary"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetSummaryRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetSummaryResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("GetSummary"))
              .build();
        }
      }
    }
    return getGetSummaryMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.CountDecisionsRequest,
      soma.v1.CountDecisionsResponse> getCountDecisionsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "CountDecisions",
      requestType = soma.v1.CountDecisionsRequest.class,
      responseType = soma.v1.CountDecisionsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.CountDecisionsRequest,
      soma.v1.CountDecisionsResponse> getCountDecisionsMethod() {
    io.grpc.MethodDescriptor<soma.v1.CountDecisionsRequest, soma.v1.CountDecisionsResponse> getCountDecisionsMethod;
    if ((getCountDecisionsMethod = HubServiceGrpc.getCountDecisionsMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getCountDecisionsMethod = HubServiceGrpc.getCountDecisionsMethod) == null) {
          HubServiceGrpc.getCountDecisionsMethod = getCountDecisionsMethod =
              io.grpc.MethodDescriptor.<soma.v1.CountDecisionsRequest, soma.v1.CountDecisionsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "CountDecisions"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CountDecisionsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CountDecisionsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("CountDecisions"))
              .build();
        }
      }
    }
    return getCountDecisionsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListTreesRequest,
      soma.v1.ListTreesResponse> getListTreesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListTrees",
      requestType = soma.v1.ListTreesRequest.class,
      responseType = soma.v1.ListTreesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListTreesRequest,
      soma.v1.ListTreesResponse> getListTreesMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListTreesRequest, soma.v1.ListTreesResponse> getListTreesMethod;
    if ((getListTreesMethod = HubServiceGrpc.getListTreesMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getListTreesMethod = HubServiceGrpc.getListTreesMethod) == null) {
          HubServiceGrpc.getListTreesMethod = getListTreesMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListTreesRequest, soma.v1.ListTreesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListTrees"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListTreesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListTreesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("ListTrees"))
              .build();
        }
      }
    }
    return getListTreesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetContextRequest,
      soma.v1.GetContextResponse> getGetContextMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetContext",
      requestType = soma.v1.GetContextRequest.class,
      responseType = soma.v1.GetContextResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetContextRequest,
      soma.v1.GetContextResponse> getGetContextMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetContextRequest, soma.v1.GetContextResponse> getGetContextMethod;
    if ((getGetContextMethod = HubServiceGrpc.getGetContextMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getGetContextMethod = HubServiceGrpc.getGetContextMethod) == null) {
          HubServiceGrpc.getGetContextMethod = getGetContextMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetContextRequest, soma.v1.GetContextResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetContext"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetContextRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetContextResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("GetContext"))
              .build();
        }
      }
    }
    return getGetContextMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.LatestEvidenceRequest,
      soma.v1.LatestEvidenceResponse> getLatestEvidenceMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "LatestEvidence",
      requestType = soma.v1.LatestEvidenceRequest.class,
      responseType = soma.v1.LatestEvidenceResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.LatestEvidenceRequest,
      soma.v1.LatestEvidenceResponse> getLatestEvidenceMethod() {
    io.grpc.MethodDescriptor<soma.v1.LatestEvidenceRequest, soma.v1.LatestEvidenceResponse> getLatestEvidenceMethod;
    if ((getLatestEvidenceMethod = HubServiceGrpc.getLatestEvidenceMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getLatestEvidenceMethod = HubServiceGrpc.getLatestEvidenceMethod) == null) {
          HubServiceGrpc.getLatestEvidenceMethod = getLatestEvidenceMethod =
              io.grpc.MethodDescriptor.<soma.v1.LatestEvidenceRequest, soma.v1.LatestEvidenceResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "LatestEvidence"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.LatestEvidenceRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.LatestEvidenceResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("LatestEvidence"))
              .build();
        }
      }
    }
    return getLatestEvidenceMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.StorefrontRequest,
      soma.v1.StorefrontResponse> getStorefrontMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Storefront",
      requestType = soma.v1.StorefrontRequest.class,
      responseType = soma.v1.StorefrontResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.StorefrontRequest,
      soma.v1.StorefrontResponse> getStorefrontMethod() {
    io.grpc.MethodDescriptor<soma.v1.StorefrontRequest, soma.v1.StorefrontResponse> getStorefrontMethod;
    if ((getStorefrontMethod = HubServiceGrpc.getStorefrontMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getStorefrontMethod = HubServiceGrpc.getStorefrontMethod) == null) {
          HubServiceGrpc.getStorefrontMethod = getStorefrontMethod =
              io.grpc.MethodDescriptor.<soma.v1.StorefrontRequest, soma.v1.StorefrontResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Storefront"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.StorefrontRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.StorefrontResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Storefront"))
              .build();
        }
      }
    }
    return getStorefrontMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.IdentifyRequest,
      soma.v1.IdentifyResponse> getIdentifyMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Identify",
      requestType = soma.v1.IdentifyRequest.class,
      responseType = soma.v1.IdentifyResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.IdentifyRequest,
      soma.v1.IdentifyResponse> getIdentifyMethod() {
    io.grpc.MethodDescriptor<soma.v1.IdentifyRequest, soma.v1.IdentifyResponse> getIdentifyMethod;
    if ((getIdentifyMethod = HubServiceGrpc.getIdentifyMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getIdentifyMethod = HubServiceGrpc.getIdentifyMethod) == null) {
          HubServiceGrpc.getIdentifyMethod = getIdentifyMethod =
              io.grpc.MethodDescriptor.<soma.v1.IdentifyRequest, soma.v1.IdentifyResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Identify"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.IdentifyRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.IdentifyResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Identify"))
              .build();
        }
      }
    }
    return getIdentifyMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.HealthRequest,
      soma.v1.HealthResponse> getHealthMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Health",
      requestType = soma.v1.HealthRequest.class,
      responseType = soma.v1.HealthResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.HealthRequest,
      soma.v1.HealthResponse> getHealthMethod() {
    io.grpc.MethodDescriptor<soma.v1.HealthRequest, soma.v1.HealthResponse> getHealthMethod;
    if ((getHealthMethod = HubServiceGrpc.getHealthMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getHealthMethod = HubServiceGrpc.getHealthMethod) == null) {
          HubServiceGrpc.getHealthMethod = getHealthMethod =
              io.grpc.MethodDescriptor.<soma.v1.HealthRequest, soma.v1.HealthResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Health"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.HealthRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.HealthResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Health"))
              .build();
        }
      }
    }
    return getHealthMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.BatchRequest,
      soma.v1.BatchResponse> getBatchMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Batch",
      requestType = soma.v1.BatchRequest.class,
      responseType = soma.v1.BatchResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING)
  public static io.grpc.MethodDescriptor<soma.v1.BatchRequest,
      soma.v1.BatchResponse> getBatchMethod() {
    io.grpc.MethodDescriptor<soma.v1.BatchRequest, soma.v1.BatchResponse> getBatchMethod;
    if ((getBatchMethod = HubServiceGrpc.getBatchMethod) == null) {
      synchronized (HubServiceGrpc.class) {
        if ((getBatchMethod = HubServiceGrpc.getBatchMethod) == null) {
          HubServiceGrpc.getBatchMethod = getBatchMethod =
              io.grpc.MethodDescriptor.<soma.v1.BatchRequest, soma.v1.BatchResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.BIDI_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Batch"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.BatchRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.BatchResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HubServiceMethodDescriptorSupplier("Batch"))
              .build();
        }
      }
    }
    return getBatchMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static HubServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HubServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HubServiceStub>() {
        @java.lang.Override
        public HubServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HubServiceStub(channel, callOptions);
        }
      };
    return HubServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static HubServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HubServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HubServiceBlockingV2Stub>() {
        @java.lang.Override
        public HubServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HubServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return HubServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static HubServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HubServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HubServiceBlockingStub>() {
        @java.lang.Override
        public HubServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HubServiceBlockingStub(channel, callOptions);
        }
      };
    return HubServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static HubServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HubServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HubServiceFutureStub>() {
        @java.lang.Override
        public HubServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HubServiceFutureStub(channel, callOptions);
        }
      };
    return HubServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
   * write is safe to repeat.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Stores an envelope and queues it.
     * </pre>
     */
    default void send(soma.v1.SendRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SendResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSendMethod(), responseObserver);
    }

    /**
     * <pre>
     * Streams what an agent could claim: the backlog, then new work as it comes. Consumes nothing.
     * </pre>
     */
    default void inbox(soma.v1.InboxRequest request,
        io.grpc.stub.StreamObserver<soma.v1.InboxResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getInboxMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads a page of what an agent could claim. Consumes nothing. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    default void listInbox(soma.v1.ListInboxRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListInboxResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListInboxMethod(), responseObserver);
    }

    /**
     * <pre>
     * Takes a lease on an envelope, by id or the oldest.
     * </pre>
     */
    default void claim(soma.v1.ClaimRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ClaimResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getClaimMethod(), responseObserver);
    }

    /**
     * <pre>
     * Renews a lease.
     * </pre>
     */
    default void heartbeat(soma.v1.HeartbeatRequest request,
        io.grpc.stub.StreamObserver<soma.v1.HeartbeatResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getHeartbeatMethod(), responseObserver);
    }

    /**
     * <pre>
     * Records the result and closes the envelope.
     * </pre>
     */
    default void complete(soma.v1.CompleteRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CompleteResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getCompleteMethod(), responseObserver);
    }

    /**
     * <pre>
     * Ends an attempt. The envelope is tried again after a back-off, if attempts remain.
     * </pre>
     */
    default void fail(soma.v1.FailRequest request,
        io.grpc.stub.StreamObserver<soma.v1.FailResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getFailMethod(), responseObserver);
    }

    /**
     * <pre>
     * Turns an envelope down.
     * </pre>
     */
    default void decline(soma.v1.DeclineRequest request,
        io.grpc.stub.StreamObserver<soma.v1.DeclineResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getDeclineMethod(), responseObserver);
    }

    /**
     * <pre>
     * Withdraws an envelope.
     * </pre>
     */
    default void cancel(soma.v1.CancelRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CancelResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getCancelMethod(), responseObserver);
    }

    /**
     * <pre>
     * Sends failed or expired work again, as a linked copy.
     * </pre>
     */
    default void retry(soma.v1.RetryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RetryResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRetryMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads an envelope with its history, and can wait until it closes.
     * </pre>
     */
    default void get(soma.v1.GetRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists envelopes, newest first.
     * </pre>
     */
    default void list(soma.v1.ListRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListMethod(), responseObserver);
    }

    /**
     * <pre>
     * Records the value of a step, unless it has one.
     * </pre>
     */
    default void recordStep(soma.v1.RecordStepRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RecordStepResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRecordStepMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads a step that the caller recorded.
     * </pre>
     */
    default void getStep(soma.v1.GetStepRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetStepResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetStepMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the steps that the caller recorded.
     * </pre>
     */
    default void listSteps(soma.v1.ListStepsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListStepsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListStepsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives up a lease until children end, a question is answered or a time comes.
     * </pre>
     */
    default void suspend(soma.v1.SuspendRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SuspendResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSuspendMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads an envelope's children as they end, and can wait for the next.
     * </pre>
     */
    default void listChildEnds(soma.v1.ListChildEndsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListChildEndsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListChildEndsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Puts a question to an agent or to the operator.
     * </pre>
     */
    default void ask(soma.v1.AskRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AskResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAskMethod(), responseObserver);
    }

    /**
     * <pre>
     * Answers a question. The first answer stands.
     * </pre>
     */
    default void answer(soma.v1.AnswerRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AnswerResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAnswerMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads a question, and can wait for its answer.
     * </pre>
     */
    default void getQuestion(soma.v1.GetQuestionRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetQuestionResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetQuestionMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists open questions, and can wait for one.
     * </pre>
     */
    default void listQuestions(soma.v1.ListQuestionsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListQuestionsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListQuestionsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Adds partial output to an envelope's events.
     * </pre>
     */
    default void emit(soma.v1.EmitRequest request,
        io.grpc.stub.StreamObserver<soma.v1.EmitResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getEmitMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads a page of the events of an envelope or its tree. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    default void listEvents(soma.v1.ListEventsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListEventsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListEventsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Grants money from an envelope's budget, or refuses it.
     * </pre>
     */
    default void spend(soma.v1.SpendRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SpendResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSpendMethod(), responseObserver);
    }

    /**
     * <pre>
     * Sets money aside from an envelope's budget, or refuses it.
     * </pre>
     */
    default void reserve(soma.v1.ReserveRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ReserveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getReserveMethod(), responseObserver);
    }

    /**
     * <pre>
     * Charges the true cost of a reservation, and returns the rest.
     * </pre>
     */
    default void settle(soma.v1.SettleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SettleResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSettleMethod(), responseObserver);
    }

    /**
     * <pre>
     * Sets the standing budget of an agent or of the hub. For the operator.
     * </pre>
     */
    default void setLimit(soma.v1.SetLimitRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SetLimitResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSetLimitMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the limits, with what is used and left. For the operator.
     * </pre>
     */
    default void listLimits(soma.v1.ListLimitsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListLimitsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListLimitsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Removes a limit. For the operator.
     * </pre>
     */
    default void removeLimit(soma.v1.RemoveLimitRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveLimitResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRemoveLimitMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lets a held envelope go ahead.
     * </pre>
     */
    default void approve(soma.v1.ApproveRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ApproveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getApproveMethod(), responseObserver);
    }

    /**
     * <pre>
     * Chooses the cheapest able agent, and assigns a `*` envelope to it.
     * </pre>
     */
    default void route(soma.v1.RouteRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RouteResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRouteMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads a tree of delegations, with the money and usage at each node.
     * </pre>
     */
    default void tree(soma.v1.TreeRequest request,
        io.grpc.stub.StreamObserver<soma.v1.TreeResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getTreeMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reports usage by agent and period.
     * </pre>
     */
    default void usage(soma.v1.UsageRequest request,
        io.grpc.stub.StreamObserver<soma.v1.UsageResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getUsageMethod(), responseObserver);
    }

    /**
     * <pre>
     * Checks an envelope's signature. A bad signature is a verdict, not a refusal.
     * </pre>
     */
    default void verify(soma.v1.VerifyRequest request,
        io.grpc.stub.StreamObserver<soma.v1.VerifyResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getVerifyMethod(), responseObserver);
    }

    /**
     * <pre>
     * Pays for an envelope that is unpaid, or whose settlement failed.
     * </pre>
     */
    default void pay(soma.v1.PayRequest request,
        io.grpc.stub.StreamObserver<soma.v1.PayResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getPayMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists payments, each with its state and transaction.
     * </pre>
     */
    default void listPayments(soma.v1.ListPaymentsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListPaymentsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListPaymentsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Records what the chain shows of a settlement that is in doubt. For the operator.
     * </pre>
     */
    default void resolvePayment(soma.v1.ResolvePaymentRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ResolvePaymentResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getResolvePaymentMethod(), responseObserver);
    }

    /**
     * <pre>
     * Counts what the hub holds.
     * </pre>
     */
    default void stats(soma.v1.StatsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.StatsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getStatsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Shows each agent's open work, and the latest refusals.
     * </pre>
     */
    default void activity(soma.v1.ActivityRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ActivityResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getActivityMethod(), responseObserver);
    }

    /**
     * <pre>
     * Erases the contents of old closed envelopes, and unused artifacts. For the operator.
     * </pre>
     */
    default void prune(soma.v1.PruneRequest request,
        io.grpc.stub.StreamObserver<soma.v1.PruneResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getPruneMethod(), responseObserver);
    }

    /**
     * <pre>
     * Looks through envelopes for words or an id, a bounded number at a time.
     * </pre>
     */
    default void search(soma.v1.SearchRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SearchResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSearchMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives one envelope in brief, with what the caller can do to it.
     * </pre>
     */
    default void getSummary(soma.v1.GetSummaryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetSummaryResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetSummaryMethod(), responseObserver);
    }

    /**
     * <pre>
     * Counts the questions and approvals that await the caller.
     * </pre>
     */
    default void countDecisions(soma.v1.CountDecisionsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CountDecisionsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getCountDecisionsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the trees of delegations that grew last.
     * </pre>
     */
    default void listTrees(soma.v1.ListTreesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListTreesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListTreesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Packs an envelope's context, and claims nothing.
     * </pre>
     */
    default void getContext(soma.v1.GetContextRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetContextResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetContextMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the receipts or breaches behind an agent's reputation, newest first.
     * </pre>
     */
    default void latestEvidence(soma.v1.LatestEvidenceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.LatestEvidenceResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getLatestEvidenceMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives the agents on offer, with their reputation, and the meter's rates.
     * </pre>
     */
    default void storefront(soma.v1.StorefrontRequest request,
        io.grpc.stub.StreamObserver<soma.v1.StorefrontResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getStorefrontMethod(), responseObserver);
    }

    /**
     * <pre>
     * Says whom the hub takes the caller for.
     * </pre>
     */
    default void identify(soma.v1.IdentifyRequest request,
        io.grpc.stub.StreamObserver<soma.v1.IdentifyResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getIdentifyMethod(), responseObserver);
    }

    /**
     * <pre>
     * Says how the hub is, and with which key it signs.
     * </pre>
     */
    default void health(soma.v1.HealthRequest request,
        io.grpc.stub.StreamObserver<soma.v1.HealthResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getHealthMethod(), responseObserver);
    }

    /**
     * <pre>
     * Carries the unary operations many at a time, which is several times faster. Each gets its own
     * outcome, and a refusal does not fail its neighbours.
     * </pre>
     */
    default io.grpc.stub.StreamObserver<soma.v1.BatchRequest> batch(
        io.grpc.stub.StreamObserver<soma.v1.BatchResponse> responseObserver) {
      return io.grpc.stub.ServerCalls.asyncUnimplementedStreamingCall(getBatchMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service HubService.
   * <pre>
   * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
   * write is safe to repeat.
   * </pre>
   */
  public static abstract class HubServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return HubServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service HubService.
   * <pre>
   * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
   * write is safe to repeat.
   * </pre>
   */
  public static final class HubServiceStub
      extends io.grpc.stub.AbstractAsyncStub<HubServiceStub> {
    private HubServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HubServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HubServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores an envelope and queues it.
     * </pre>
     */
    public void send(soma.v1.SendRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SendResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSendMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Streams what an agent could claim: the backlog, then new work as it comes. Consumes nothing.
     * </pre>
     */
    public void inbox(soma.v1.InboxRequest request,
        io.grpc.stub.StreamObserver<soma.v1.InboxResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getInboxMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads a page of what an agent could claim. Consumes nothing. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public void listInbox(soma.v1.ListInboxRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListInboxResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListInboxMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Takes a lease on an envelope, by id or the oldest.
     * </pre>
     */
    public void claim(soma.v1.ClaimRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ClaimResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getClaimMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Renews a lease.
     * </pre>
     */
    public void heartbeat(soma.v1.HeartbeatRequest request,
        io.grpc.stub.StreamObserver<soma.v1.HeartbeatResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getHeartbeatMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Records the result and closes the envelope.
     * </pre>
     */
    public void complete(soma.v1.CompleteRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CompleteResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getCompleteMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Ends an attempt. The envelope is tried again after a back-off, if attempts remain.
     * </pre>
     */
    public void fail(soma.v1.FailRequest request,
        io.grpc.stub.StreamObserver<soma.v1.FailResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getFailMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Turns an envelope down.
     * </pre>
     */
    public void decline(soma.v1.DeclineRequest request,
        io.grpc.stub.StreamObserver<soma.v1.DeclineResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getDeclineMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Withdraws an envelope.
     * </pre>
     */
    public void cancel(soma.v1.CancelRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CancelResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getCancelMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Sends failed or expired work again, as a linked copy.
     * </pre>
     */
    public void retry(soma.v1.RetryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RetryResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRetryMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads an envelope with its history, and can wait until it closes.
     * </pre>
     */
    public void get(soma.v1.GetRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists envelopes, newest first.
     * </pre>
     */
    public void list(soma.v1.ListRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Records the value of a step, unless it has one.
     * </pre>
     */
    public void recordStep(soma.v1.RecordStepRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RecordStepResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRecordStepMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads a step that the caller recorded.
     * </pre>
     */
    public void getStep(soma.v1.GetStepRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetStepResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetStepMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the steps that the caller recorded.
     * </pre>
     */
    public void listSteps(soma.v1.ListStepsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListStepsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListStepsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives up a lease until children end, a question is answered or a time comes.
     * </pre>
     */
    public void suspend(soma.v1.SuspendRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SuspendResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSuspendMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads an envelope's children as they end, and can wait for the next.
     * </pre>
     */
    public void listChildEnds(soma.v1.ListChildEndsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListChildEndsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListChildEndsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Puts a question to an agent or to the operator.
     * </pre>
     */
    public void ask(soma.v1.AskRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AskResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAskMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Answers a question. The first answer stands.
     * </pre>
     */
    public void answer(soma.v1.AnswerRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AnswerResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAnswerMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads a question, and can wait for its answer.
     * </pre>
     */
    public void getQuestion(soma.v1.GetQuestionRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetQuestionResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetQuestionMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists open questions, and can wait for one.
     * </pre>
     */
    public void listQuestions(soma.v1.ListQuestionsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListQuestionsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListQuestionsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Adds partial output to an envelope's events.
     * </pre>
     */
    public void emit(soma.v1.EmitRequest request,
        io.grpc.stub.StreamObserver<soma.v1.EmitResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getEmitMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads a page of the events of an envelope or its tree. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public void listEvents(soma.v1.ListEventsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListEventsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListEventsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Grants money from an envelope's budget, or refuses it.
     * </pre>
     */
    public void spend(soma.v1.SpendRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SpendResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSpendMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Sets money aside from an envelope's budget, or refuses it.
     * </pre>
     */
    public void reserve(soma.v1.ReserveRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ReserveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getReserveMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Charges the true cost of a reservation, and returns the rest.
     * </pre>
     */
    public void settle(soma.v1.SettleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SettleResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSettleMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Sets the standing budget of an agent or of the hub. For the operator.
     * </pre>
     */
    public void setLimit(soma.v1.SetLimitRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SetLimitResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSetLimitMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the limits, with what is used and left. For the operator.
     * </pre>
     */
    public void listLimits(soma.v1.ListLimitsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListLimitsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListLimitsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Removes a limit. For the operator.
     * </pre>
     */
    public void removeLimit(soma.v1.RemoveLimitRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveLimitResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRemoveLimitMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lets a held envelope go ahead.
     * </pre>
     */
    public void approve(soma.v1.ApproveRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ApproveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getApproveMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Chooses the cheapest able agent, and assigns a `*` envelope to it.
     * </pre>
     */
    public void route(soma.v1.RouteRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RouteResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRouteMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads a tree of delegations, with the money and usage at each node.
     * </pre>
     */
    public void tree(soma.v1.TreeRequest request,
        io.grpc.stub.StreamObserver<soma.v1.TreeResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getTreeMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reports usage by agent and period.
     * </pre>
     */
    public void usage(soma.v1.UsageRequest request,
        io.grpc.stub.StreamObserver<soma.v1.UsageResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getUsageMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Checks an envelope's signature. A bad signature is a verdict, not a refusal.
     * </pre>
     */
    public void verify(soma.v1.VerifyRequest request,
        io.grpc.stub.StreamObserver<soma.v1.VerifyResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getVerifyMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Pays for an envelope that is unpaid, or whose settlement failed.
     * </pre>
     */
    public void pay(soma.v1.PayRequest request,
        io.grpc.stub.StreamObserver<soma.v1.PayResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getPayMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists payments, each with its state and transaction.
     * </pre>
     */
    public void listPayments(soma.v1.ListPaymentsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListPaymentsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListPaymentsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Records what the chain shows of a settlement that is in doubt. For the operator.
     * </pre>
     */
    public void resolvePayment(soma.v1.ResolvePaymentRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ResolvePaymentResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getResolvePaymentMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Counts what the hub holds.
     * </pre>
     */
    public void stats(soma.v1.StatsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.StatsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getStatsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Shows each agent's open work, and the latest refusals.
     * </pre>
     */
    public void activity(soma.v1.ActivityRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ActivityResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getActivityMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Erases the contents of old closed envelopes, and unused artifacts. For the operator.
     * </pre>
     */
    public void prune(soma.v1.PruneRequest request,
        io.grpc.stub.StreamObserver<soma.v1.PruneResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getPruneMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Looks through envelopes for words or an id, a bounded number at a time.
     * </pre>
     */
    public void search(soma.v1.SearchRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SearchResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSearchMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives one envelope in brief, with what the caller can do to it.
     * </pre>
     */
    public void getSummary(soma.v1.GetSummaryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetSummaryResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetSummaryMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Counts the questions and approvals that await the caller.
     * </pre>
     */
    public void countDecisions(soma.v1.CountDecisionsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CountDecisionsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getCountDecisionsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the trees of delegations that grew last.
     * </pre>
     */
    public void listTrees(soma.v1.ListTreesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListTreesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListTreesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Packs an envelope's context, and claims nothing.
     * </pre>
     */
    public void getContext(soma.v1.GetContextRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetContextResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetContextMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the receipts or breaches behind an agent's reputation, newest first.
     * </pre>
     */
    public void latestEvidence(soma.v1.LatestEvidenceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.LatestEvidenceResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getLatestEvidenceMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives the agents on offer, with their reputation, and the meter's rates.
     * </pre>
     */
    public void storefront(soma.v1.StorefrontRequest request,
        io.grpc.stub.StreamObserver<soma.v1.StorefrontResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getStorefrontMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Says whom the hub takes the caller for.
     * </pre>
     */
    public void identify(soma.v1.IdentifyRequest request,
        io.grpc.stub.StreamObserver<soma.v1.IdentifyResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getIdentifyMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Says how the hub is, and with which key it signs.
     * </pre>
     */
    public void health(soma.v1.HealthRequest request,
        io.grpc.stub.StreamObserver<soma.v1.HealthResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getHealthMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Carries the unary operations many at a time, which is several times faster. Each gets its own
     * outcome, and a refusal does not fail its neighbours.
     * </pre>
     */
    public io.grpc.stub.StreamObserver<soma.v1.BatchRequest> batch(
        io.grpc.stub.StreamObserver<soma.v1.BatchResponse> responseObserver) {
      return io.grpc.stub.ClientCalls.asyncBidiStreamingCall(
          getChannel().newCall(getBatchMethod(), getCallOptions()), responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service HubService.
   * <pre>
   * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
   * write is safe to repeat.
   * </pre>
   */
  public static final class HubServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<HubServiceBlockingV2Stub> {
    private HubServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HubServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HubServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores an envelope and queues it.
     * </pre>
     */
    public soma.v1.SendResponse send(soma.v1.SendRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSendMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Streams what an agent could claim: the backlog, then new work as it comes. Consumes nothing.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, soma.v1.InboxResponse>
        inbox(soma.v1.InboxRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getInboxMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a page of what an agent could claim. Consumes nothing. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public soma.v1.ListInboxResponse listInbox(soma.v1.ListInboxRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListInboxMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Takes a lease on an envelope, by id or the oldest.
     * </pre>
     */
    public soma.v1.ClaimResponse claim(soma.v1.ClaimRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getClaimMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Renews a lease.
     * </pre>
     */
    public soma.v1.HeartbeatResponse heartbeat(soma.v1.HeartbeatRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getHeartbeatMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Records the result and closes the envelope.
     * </pre>
     */
    public soma.v1.CompleteResponse complete(soma.v1.CompleteRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getCompleteMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Ends an attempt. The envelope is tried again after a back-off, if attempts remain.
     * </pre>
     */
    public soma.v1.FailResponse fail(soma.v1.FailRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getFailMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Turns an envelope down.
     * </pre>
     */
    public soma.v1.DeclineResponse decline(soma.v1.DeclineRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getDeclineMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Withdraws an envelope.
     * </pre>
     */
    public soma.v1.CancelResponse cancel(soma.v1.CancelRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getCancelMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sends failed or expired work again, as a linked copy.
     * </pre>
     */
    public soma.v1.RetryResponse retry(soma.v1.RetryRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRetryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads an envelope with its history, and can wait until it closes.
     * </pre>
     */
    public soma.v1.GetResponse get(soma.v1.GetRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists envelopes, newest first.
     * </pre>
     */
    public soma.v1.ListResponse list(soma.v1.ListRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Records the value of a step, unless it has one.
     * </pre>
     */
    public soma.v1.RecordStepResponse recordStep(soma.v1.RecordStepRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRecordStepMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a step that the caller recorded.
     * </pre>
     */
    public soma.v1.GetStepResponse getStep(soma.v1.GetStepRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetStepMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the steps that the caller recorded.
     * </pre>
     */
    public soma.v1.ListStepsResponse listSteps(soma.v1.ListStepsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListStepsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives up a lease until children end, a question is answered or a time comes.
     * </pre>
     */
    public soma.v1.SuspendResponse suspend(soma.v1.SuspendRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSuspendMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads an envelope's children as they end, and can wait for the next.
     * </pre>
     */
    public soma.v1.ListChildEndsResponse listChildEnds(soma.v1.ListChildEndsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListChildEndsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Puts a question to an agent or to the operator.
     * </pre>
     */
    public soma.v1.AskResponse ask(soma.v1.AskRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAskMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Answers a question. The first answer stands.
     * </pre>
     */
    public soma.v1.AnswerResponse answer(soma.v1.AnswerRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAnswerMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a question, and can wait for its answer.
     * </pre>
     */
    public soma.v1.GetQuestionResponse getQuestion(soma.v1.GetQuestionRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetQuestionMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists open questions, and can wait for one.
     * </pre>
     */
    public soma.v1.ListQuestionsResponse listQuestions(soma.v1.ListQuestionsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListQuestionsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Adds partial output to an envelope's events.
     * </pre>
     */
    public soma.v1.EmitResponse emit(soma.v1.EmitRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getEmitMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a page of the events of an envelope or its tree. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public soma.v1.ListEventsResponse listEvents(soma.v1.ListEventsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListEventsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Grants money from an envelope's budget, or refuses it.
     * </pre>
     */
    public soma.v1.SpendResponse spend(soma.v1.SpendRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSpendMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sets money aside from an envelope's budget, or refuses it.
     * </pre>
     */
    public soma.v1.ReserveResponse reserve(soma.v1.ReserveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getReserveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Charges the true cost of a reservation, and returns the rest.
     * </pre>
     */
    public soma.v1.SettleResponse settle(soma.v1.SettleRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSettleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sets the standing budget of an agent or of the hub. For the operator.
     * </pre>
     */
    public soma.v1.SetLimitResponse setLimit(soma.v1.SetLimitRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSetLimitMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the limits, with what is used and left. For the operator.
     * </pre>
     */
    public soma.v1.ListLimitsResponse listLimits(soma.v1.ListLimitsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListLimitsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a limit. For the operator.
     * </pre>
     */
    public soma.v1.RemoveLimitResponse removeLimit(soma.v1.RemoveLimitRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRemoveLimitMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lets a held envelope go ahead.
     * </pre>
     */
    public soma.v1.ApproveResponse approve(soma.v1.ApproveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getApproveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Chooses the cheapest able agent, and assigns a `*` envelope to it.
     * </pre>
     */
    public soma.v1.RouteResponse route(soma.v1.RouteRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRouteMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a tree of delegations, with the money and usage at each node.
     * </pre>
     */
    public soma.v1.TreeResponse tree(soma.v1.TreeRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getTreeMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reports usage by agent and period.
     * </pre>
     */
    public soma.v1.UsageResponse usage(soma.v1.UsageRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getUsageMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks an envelope's signature. A bad signature is a verdict, not a refusal.
     * </pre>
     */
    public soma.v1.VerifyResponse verify(soma.v1.VerifyRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getVerifyMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Pays for an envelope that is unpaid, or whose settlement failed.
     * </pre>
     */
    public soma.v1.PayResponse pay(soma.v1.PayRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getPayMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists payments, each with its state and transaction.
     * </pre>
     */
    public soma.v1.ListPaymentsResponse listPayments(soma.v1.ListPaymentsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListPaymentsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Records what the chain shows of a settlement that is in doubt. For the operator.
     * </pre>
     */
    public soma.v1.ResolvePaymentResponse resolvePayment(soma.v1.ResolvePaymentRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getResolvePaymentMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Counts what the hub holds.
     * </pre>
     */
    public soma.v1.StatsResponse stats(soma.v1.StatsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getStatsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Shows each agent's open work, and the latest refusals.
     * </pre>
     */
    public soma.v1.ActivityResponse activity(soma.v1.ActivityRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getActivityMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Erases the contents of old closed envelopes, and unused artifacts. For the operator.
     * </pre>
     */
    public soma.v1.PruneResponse prune(soma.v1.PruneRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getPruneMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Looks through envelopes for words or an id, a bounded number at a time.
     * </pre>
     */
    public soma.v1.SearchResponse search(soma.v1.SearchRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSearchMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives one envelope in brief, with what the caller can do to it.
     * </pre>
     */
    public soma.v1.GetSummaryResponse getSummary(soma.v1.GetSummaryRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetSummaryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Counts the questions and approvals that await the caller.
     * </pre>
     */
    public soma.v1.CountDecisionsResponse countDecisions(soma.v1.CountDecisionsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getCountDecisionsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the trees of delegations that grew last.
     * </pre>
     */
    public soma.v1.ListTreesResponse listTrees(soma.v1.ListTreesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListTreesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Packs an envelope's context, and claims nothing.
     * </pre>
     */
    public soma.v1.GetContextResponse getContext(soma.v1.GetContextRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetContextMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the receipts or breaches behind an agent's reputation, newest first.
     * </pre>
     */
    public soma.v1.LatestEvidenceResponse latestEvidence(soma.v1.LatestEvidenceRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getLatestEvidenceMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives the agents on offer, with their reputation, and the meter's rates.
     * </pre>
     */
    public soma.v1.StorefrontResponse storefront(soma.v1.StorefrontRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getStorefrontMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Says whom the hub takes the caller for.
     * </pre>
     */
    public soma.v1.IdentifyResponse identify(soma.v1.IdentifyRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getIdentifyMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Says how the hub is, and with which key it signs.
     * </pre>
     */
    public soma.v1.HealthResponse health(soma.v1.HealthRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getHealthMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Carries the unary operations many at a time, which is several times faster. Each gets its own
     * outcome, and a refusal does not fail its neighbours.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<soma.v1.BatchRequest, soma.v1.BatchResponse>
        batch() {
      return io.grpc.stub.ClientCalls.blockingBidiStreamingCall(
          getChannel(), getBatchMethod(), getCallOptions());
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service HubService.
   * <pre>
   * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
   * write is safe to repeat.
   * </pre>
   */
  public static final class HubServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<HubServiceBlockingStub> {
    private HubServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HubServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HubServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores an envelope and queues it.
     * </pre>
     */
    public soma.v1.SendResponse send(soma.v1.SendRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSendMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Streams what an agent could claim: the backlog, then new work as it comes. Consumes nothing.
     * </pre>
     */
    public java.util.Iterator<soma.v1.InboxResponse> inbox(
        soma.v1.InboxRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getInboxMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a page of what an agent could claim. Consumes nothing. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public soma.v1.ListInboxResponse listInbox(soma.v1.ListInboxRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListInboxMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Takes a lease on an envelope, by id or the oldest.
     * </pre>
     */
    public soma.v1.ClaimResponse claim(soma.v1.ClaimRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getClaimMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Renews a lease.
     * </pre>
     */
    public soma.v1.HeartbeatResponse heartbeat(soma.v1.HeartbeatRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getHeartbeatMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Records the result and closes the envelope.
     * </pre>
     */
    public soma.v1.CompleteResponse complete(soma.v1.CompleteRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getCompleteMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Ends an attempt. The envelope is tried again after a back-off, if attempts remain.
     * </pre>
     */
    public soma.v1.FailResponse fail(soma.v1.FailRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getFailMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Turns an envelope down.
     * </pre>
     */
    public soma.v1.DeclineResponse decline(soma.v1.DeclineRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getDeclineMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Withdraws an envelope.
     * </pre>
     */
    public soma.v1.CancelResponse cancel(soma.v1.CancelRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getCancelMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sends failed or expired work again, as a linked copy.
     * </pre>
     */
    public soma.v1.RetryResponse retry(soma.v1.RetryRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRetryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads an envelope with its history, and can wait until it closes.
     * </pre>
     */
    public soma.v1.GetResponse get(soma.v1.GetRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists envelopes, newest first.
     * </pre>
     */
    public soma.v1.ListResponse list(soma.v1.ListRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Records the value of a step, unless it has one.
     * </pre>
     */
    public soma.v1.RecordStepResponse recordStep(soma.v1.RecordStepRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRecordStepMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a step that the caller recorded.
     * </pre>
     */
    public soma.v1.GetStepResponse getStep(soma.v1.GetStepRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetStepMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the steps that the caller recorded.
     * </pre>
     */
    public soma.v1.ListStepsResponse listSteps(soma.v1.ListStepsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListStepsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives up a lease until children end, a question is answered or a time comes.
     * </pre>
     */
    public soma.v1.SuspendResponse suspend(soma.v1.SuspendRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSuspendMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads an envelope's children as they end, and can wait for the next.
     * </pre>
     */
    public soma.v1.ListChildEndsResponse listChildEnds(soma.v1.ListChildEndsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListChildEndsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Puts a question to an agent or to the operator.
     * </pre>
     */
    public soma.v1.AskResponse ask(soma.v1.AskRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAskMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Answers a question. The first answer stands.
     * </pre>
     */
    public soma.v1.AnswerResponse answer(soma.v1.AnswerRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAnswerMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a question, and can wait for its answer.
     * </pre>
     */
    public soma.v1.GetQuestionResponse getQuestion(soma.v1.GetQuestionRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetQuestionMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists open questions, and can wait for one.
     * </pre>
     */
    public soma.v1.ListQuestionsResponse listQuestions(soma.v1.ListQuestionsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListQuestionsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Adds partial output to an envelope's events.
     * </pre>
     */
    public soma.v1.EmitResponse emit(soma.v1.EmitRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getEmitMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a page of the events of an envelope or its tree. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public soma.v1.ListEventsResponse listEvents(soma.v1.ListEventsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListEventsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Grants money from an envelope's budget, or refuses it.
     * </pre>
     */
    public soma.v1.SpendResponse spend(soma.v1.SpendRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSpendMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sets money aside from an envelope's budget, or refuses it.
     * </pre>
     */
    public soma.v1.ReserveResponse reserve(soma.v1.ReserveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getReserveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Charges the true cost of a reservation, and returns the rest.
     * </pre>
     */
    public soma.v1.SettleResponse settle(soma.v1.SettleRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSettleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sets the standing budget of an agent or of the hub. For the operator.
     * </pre>
     */
    public soma.v1.SetLimitResponse setLimit(soma.v1.SetLimitRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSetLimitMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the limits, with what is used and left. For the operator.
     * </pre>
     */
    public soma.v1.ListLimitsResponse listLimits(soma.v1.ListLimitsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListLimitsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a limit. For the operator.
     * </pre>
     */
    public soma.v1.RemoveLimitResponse removeLimit(soma.v1.RemoveLimitRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRemoveLimitMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lets a held envelope go ahead.
     * </pre>
     */
    public soma.v1.ApproveResponse approve(soma.v1.ApproveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getApproveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Chooses the cheapest able agent, and assigns a `*` envelope to it.
     * </pre>
     */
    public soma.v1.RouteResponse route(soma.v1.RouteRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRouteMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a tree of delegations, with the money and usage at each node.
     * </pre>
     */
    public soma.v1.TreeResponse tree(soma.v1.TreeRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getTreeMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reports usage by agent and period.
     * </pre>
     */
    public soma.v1.UsageResponse usage(soma.v1.UsageRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getUsageMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks an envelope's signature. A bad signature is a verdict, not a refusal.
     * </pre>
     */
    public soma.v1.VerifyResponse verify(soma.v1.VerifyRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getVerifyMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Pays for an envelope that is unpaid, or whose settlement failed.
     * </pre>
     */
    public soma.v1.PayResponse pay(soma.v1.PayRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getPayMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists payments, each with its state and transaction.
     * </pre>
     */
    public soma.v1.ListPaymentsResponse listPayments(soma.v1.ListPaymentsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListPaymentsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Records what the chain shows of a settlement that is in doubt. For the operator.
     * </pre>
     */
    public soma.v1.ResolvePaymentResponse resolvePayment(soma.v1.ResolvePaymentRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getResolvePaymentMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Counts what the hub holds.
     * </pre>
     */
    public soma.v1.StatsResponse stats(soma.v1.StatsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getStatsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Shows each agent's open work, and the latest refusals.
     * </pre>
     */
    public soma.v1.ActivityResponse activity(soma.v1.ActivityRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getActivityMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Erases the contents of old closed envelopes, and unused artifacts. For the operator.
     * </pre>
     */
    public soma.v1.PruneResponse prune(soma.v1.PruneRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getPruneMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Looks through envelopes for words or an id, a bounded number at a time.
     * </pre>
     */
    public soma.v1.SearchResponse search(soma.v1.SearchRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSearchMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives one envelope in brief, with what the caller can do to it.
     * </pre>
     */
    public soma.v1.GetSummaryResponse getSummary(soma.v1.GetSummaryRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetSummaryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Counts the questions and approvals that await the caller.
     * </pre>
     */
    public soma.v1.CountDecisionsResponse countDecisions(soma.v1.CountDecisionsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getCountDecisionsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the trees of delegations that grew last.
     * </pre>
     */
    public soma.v1.ListTreesResponse listTrees(soma.v1.ListTreesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListTreesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Packs an envelope's context, and claims nothing.
     * </pre>
     */
    public soma.v1.GetContextResponse getContext(soma.v1.GetContextRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetContextMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the receipts or breaches behind an agent's reputation, newest first.
     * </pre>
     */
    public soma.v1.LatestEvidenceResponse latestEvidence(soma.v1.LatestEvidenceRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getLatestEvidenceMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives the agents on offer, with their reputation, and the meter's rates.
     * </pre>
     */
    public soma.v1.StorefrontResponse storefront(soma.v1.StorefrontRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getStorefrontMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Says whom the hub takes the caller for.
     * </pre>
     */
    public soma.v1.IdentifyResponse identify(soma.v1.IdentifyRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getIdentifyMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Says how the hub is, and with which key it signs.
     * </pre>
     */
    public soma.v1.HealthResponse health(soma.v1.HealthRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getHealthMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service HubService.
   * <pre>
   * Delivers work and keeps its results. No reply leaves before its write is on disk, and every
   * write is safe to repeat.
   * </pre>
   */
  public static final class HubServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<HubServiceFutureStub> {
    private HubServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HubServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HubServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores an envelope and queues it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SendResponse> send(
        soma.v1.SendRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSendMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads a page of what an agent could claim. Consumes nothing. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListInboxResponse> listInbox(
        soma.v1.ListInboxRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListInboxMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Takes a lease on an envelope, by id or the oldest.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ClaimResponse> claim(
        soma.v1.ClaimRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getClaimMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Renews a lease.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.HeartbeatResponse> heartbeat(
        soma.v1.HeartbeatRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getHeartbeatMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Records the result and closes the envelope.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.CompleteResponse> complete(
        soma.v1.CompleteRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getCompleteMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Ends an attempt. The envelope is tried again after a back-off, if attempts remain.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.FailResponse> fail(
        soma.v1.FailRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getFailMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Turns an envelope down.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.DeclineResponse> decline(
        soma.v1.DeclineRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getDeclineMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Withdraws an envelope.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.CancelResponse> cancel(
        soma.v1.CancelRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getCancelMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Sends failed or expired work again, as a linked copy.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RetryResponse> retry(
        soma.v1.RetryRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRetryMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads an envelope with its history, and can wait until it closes.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetResponse> get(
        soma.v1.GetRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists envelopes, newest first.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListResponse> list(
        soma.v1.ListRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Records the value of a step, unless it has one.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RecordStepResponse> recordStep(
        soma.v1.RecordStepRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRecordStepMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads a step that the caller recorded.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetStepResponse> getStep(
        soma.v1.GetStepRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetStepMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the steps that the caller recorded.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListStepsResponse> listSteps(
        soma.v1.ListStepsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListStepsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives up a lease until children end, a question is answered or a time comes.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SuspendResponse> suspend(
        soma.v1.SuspendRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSuspendMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads an envelope's children as they end, and can wait for the next.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListChildEndsResponse> listChildEnds(
        soma.v1.ListChildEndsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListChildEndsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Puts a question to an agent or to the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.AskResponse> ask(
        soma.v1.AskRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAskMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Answers a question. The first answer stands.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.AnswerResponse> answer(
        soma.v1.AnswerRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAnswerMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads a question, and can wait for its answer.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetQuestionResponse> getQuestion(
        soma.v1.GetQuestionRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetQuestionMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists open questions, and can wait for one.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListQuestionsResponse> listQuestions(
        soma.v1.ListQuestionsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListQuestionsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Adds partial output to an envelope's events.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.EmitResponse> emit(
        soma.v1.EmitRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getEmitMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads a page of the events of an envelope or its tree. Over HTTP, `follow=true` or
     * `Accept: text/event-stream` turns it into a subscription.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListEventsResponse> listEvents(
        soma.v1.ListEventsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListEventsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Grants money from an envelope's budget, or refuses it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SpendResponse> spend(
        soma.v1.SpendRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSpendMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Sets money aside from an envelope's budget, or refuses it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ReserveResponse> reserve(
        soma.v1.ReserveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getReserveMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Charges the true cost of a reservation, and returns the rest.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SettleResponse> settle(
        soma.v1.SettleRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSettleMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Sets the standing budget of an agent or of the hub. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SetLimitResponse> setLimit(
        soma.v1.SetLimitRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSetLimitMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the limits, with what is used and left. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListLimitsResponse> listLimits(
        soma.v1.ListLimitsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListLimitsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Removes a limit. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RemoveLimitResponse> removeLimit(
        soma.v1.RemoveLimitRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRemoveLimitMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lets a held envelope go ahead.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ApproveResponse> approve(
        soma.v1.ApproveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getApproveMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Chooses the cheapest able agent, and assigns a `*` envelope to it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RouteResponse> route(
        soma.v1.RouteRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRouteMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads a tree of delegations, with the money and usage at each node.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.TreeResponse> tree(
        soma.v1.TreeRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getTreeMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reports usage by agent and period.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.UsageResponse> usage(
        soma.v1.UsageRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getUsageMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Checks an envelope's signature. A bad signature is a verdict, not a refusal.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.VerifyResponse> verify(
        soma.v1.VerifyRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getVerifyMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Pays for an envelope that is unpaid, or whose settlement failed.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.PayResponse> pay(
        soma.v1.PayRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getPayMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists payments, each with its state and transaction.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListPaymentsResponse> listPayments(
        soma.v1.ListPaymentsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListPaymentsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Records what the chain shows of a settlement that is in doubt. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ResolvePaymentResponse> resolvePayment(
        soma.v1.ResolvePaymentRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getResolvePaymentMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Counts what the hub holds.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.StatsResponse> stats(
        soma.v1.StatsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getStatsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Shows each agent's open work, and the latest refusals.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ActivityResponse> activity(
        soma.v1.ActivityRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getActivityMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Erases the contents of old closed envelopes, and unused artifacts. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.PruneResponse> prune(
        soma.v1.PruneRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getPruneMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Looks through envelopes for words or an id, a bounded number at a time.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SearchResponse> search(
        soma.v1.SearchRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSearchMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives one envelope in brief, with what the caller can do to it.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetSummaryResponse> getSummary(
        soma.v1.GetSummaryRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetSummaryMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Counts the questions and approvals that await the caller.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.CountDecisionsResponse> countDecisions(
        soma.v1.CountDecisionsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getCountDecisionsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the trees of delegations that grew last.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListTreesResponse> listTrees(
        soma.v1.ListTreesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListTreesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Packs an envelope's context, and claims nothing.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetContextResponse> getContext(
        soma.v1.GetContextRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetContextMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the receipts or breaches behind an agent's reputation, newest first.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.LatestEvidenceResponse> latestEvidence(
        soma.v1.LatestEvidenceRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getLatestEvidenceMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives the agents on offer, with their reputation, and the meter's rates.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.StorefrontResponse> storefront(
        soma.v1.StorefrontRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getStorefrontMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Says whom the hub takes the caller for.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.IdentifyResponse> identify(
        soma.v1.IdentifyRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getIdentifyMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Says how the hub is, and with which key it signs.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.HealthResponse> health(
        soma.v1.HealthRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getHealthMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_SEND = 0;
  private static final int METHODID_INBOX = 1;
  private static final int METHODID_LIST_INBOX = 2;
  private static final int METHODID_CLAIM = 3;
  private static final int METHODID_HEARTBEAT = 4;
  private static final int METHODID_COMPLETE = 5;
  private static final int METHODID_FAIL = 6;
  private static final int METHODID_DECLINE = 7;
  private static final int METHODID_CANCEL = 8;
  private static final int METHODID_RETRY = 9;
  private static final int METHODID_GET = 10;
  private static final int METHODID_LIST = 11;
  private static final int METHODID_RECORD_STEP = 12;
  private static final int METHODID_GET_STEP = 13;
  private static final int METHODID_LIST_STEPS = 14;
  private static final int METHODID_SUSPEND = 15;
  private static final int METHODID_LIST_CHILD_ENDS = 16;
  private static final int METHODID_ASK = 17;
  private static final int METHODID_ANSWER = 18;
  private static final int METHODID_GET_QUESTION = 19;
  private static final int METHODID_LIST_QUESTIONS = 20;
  private static final int METHODID_EMIT = 21;
  private static final int METHODID_LIST_EVENTS = 22;
  private static final int METHODID_SPEND = 23;
  private static final int METHODID_RESERVE = 24;
  private static final int METHODID_SETTLE = 25;
  private static final int METHODID_SET_LIMIT = 26;
  private static final int METHODID_LIST_LIMITS = 27;
  private static final int METHODID_REMOVE_LIMIT = 28;
  private static final int METHODID_APPROVE = 29;
  private static final int METHODID_ROUTE = 30;
  private static final int METHODID_TREE = 31;
  private static final int METHODID_USAGE = 32;
  private static final int METHODID_VERIFY = 33;
  private static final int METHODID_PAY = 34;
  private static final int METHODID_LIST_PAYMENTS = 35;
  private static final int METHODID_RESOLVE_PAYMENT = 36;
  private static final int METHODID_STATS = 37;
  private static final int METHODID_ACTIVITY = 38;
  private static final int METHODID_PRUNE = 39;
  private static final int METHODID_SEARCH = 40;
  private static final int METHODID_GET_SUMMARY = 41;
  private static final int METHODID_COUNT_DECISIONS = 42;
  private static final int METHODID_LIST_TREES = 43;
  private static final int METHODID_GET_CONTEXT = 44;
  private static final int METHODID_LATEST_EVIDENCE = 45;
  private static final int METHODID_STOREFRONT = 46;
  private static final int METHODID_IDENTIFY = 47;
  private static final int METHODID_HEALTH = 48;
  private static final int METHODID_BATCH = 49;

  private static final class MethodHandlers<Req, Resp> implements
      io.grpc.stub.ServerCalls.UnaryMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ServerStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.ClientStreamingMethod<Req, Resp>,
      io.grpc.stub.ServerCalls.BidiStreamingMethod<Req, Resp> {
    private final AsyncService serviceImpl;
    private final int methodId;

    MethodHandlers(AsyncService serviceImpl, int methodId) {
      this.serviceImpl = serviceImpl;
      this.methodId = methodId;
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public void invoke(Req request, io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        case METHODID_SEND:
          serviceImpl.send((soma.v1.SendRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SendResponse>) responseObserver);
          break;
        case METHODID_INBOX:
          serviceImpl.inbox((soma.v1.InboxRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.InboxResponse>) responseObserver);
          break;
        case METHODID_LIST_INBOX:
          serviceImpl.listInbox((soma.v1.ListInboxRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListInboxResponse>) responseObserver);
          break;
        case METHODID_CLAIM:
          serviceImpl.claim((soma.v1.ClaimRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ClaimResponse>) responseObserver);
          break;
        case METHODID_HEARTBEAT:
          serviceImpl.heartbeat((soma.v1.HeartbeatRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.HeartbeatResponse>) responseObserver);
          break;
        case METHODID_COMPLETE:
          serviceImpl.complete((soma.v1.CompleteRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.CompleteResponse>) responseObserver);
          break;
        case METHODID_FAIL:
          serviceImpl.fail((soma.v1.FailRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.FailResponse>) responseObserver);
          break;
        case METHODID_DECLINE:
          serviceImpl.decline((soma.v1.DeclineRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.DeclineResponse>) responseObserver);
          break;
        case METHODID_CANCEL:
          serviceImpl.cancel((soma.v1.CancelRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.CancelResponse>) responseObserver);
          break;
        case METHODID_RETRY:
          serviceImpl.retry((soma.v1.RetryRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RetryResponse>) responseObserver);
          break;
        case METHODID_GET:
          serviceImpl.get((soma.v1.GetRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetResponse>) responseObserver);
          break;
        case METHODID_LIST:
          serviceImpl.list((soma.v1.ListRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListResponse>) responseObserver);
          break;
        case METHODID_RECORD_STEP:
          serviceImpl.recordStep((soma.v1.RecordStepRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RecordStepResponse>) responseObserver);
          break;
        case METHODID_GET_STEP:
          serviceImpl.getStep((soma.v1.GetStepRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetStepResponse>) responseObserver);
          break;
        case METHODID_LIST_STEPS:
          serviceImpl.listSteps((soma.v1.ListStepsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListStepsResponse>) responseObserver);
          break;
        case METHODID_SUSPEND:
          serviceImpl.suspend((soma.v1.SuspendRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SuspendResponse>) responseObserver);
          break;
        case METHODID_LIST_CHILD_ENDS:
          serviceImpl.listChildEnds((soma.v1.ListChildEndsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListChildEndsResponse>) responseObserver);
          break;
        case METHODID_ASK:
          serviceImpl.ask((soma.v1.AskRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.AskResponse>) responseObserver);
          break;
        case METHODID_ANSWER:
          serviceImpl.answer((soma.v1.AnswerRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.AnswerResponse>) responseObserver);
          break;
        case METHODID_GET_QUESTION:
          serviceImpl.getQuestion((soma.v1.GetQuestionRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetQuestionResponse>) responseObserver);
          break;
        case METHODID_LIST_QUESTIONS:
          serviceImpl.listQuestions((soma.v1.ListQuestionsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListQuestionsResponse>) responseObserver);
          break;
        case METHODID_EMIT:
          serviceImpl.emit((soma.v1.EmitRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.EmitResponse>) responseObserver);
          break;
        case METHODID_LIST_EVENTS:
          serviceImpl.listEvents((soma.v1.ListEventsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListEventsResponse>) responseObserver);
          break;
        case METHODID_SPEND:
          serviceImpl.spend((soma.v1.SpendRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SpendResponse>) responseObserver);
          break;
        case METHODID_RESERVE:
          serviceImpl.reserve((soma.v1.ReserveRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ReserveResponse>) responseObserver);
          break;
        case METHODID_SETTLE:
          serviceImpl.settle((soma.v1.SettleRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SettleResponse>) responseObserver);
          break;
        case METHODID_SET_LIMIT:
          serviceImpl.setLimit((soma.v1.SetLimitRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SetLimitResponse>) responseObserver);
          break;
        case METHODID_LIST_LIMITS:
          serviceImpl.listLimits((soma.v1.ListLimitsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListLimitsResponse>) responseObserver);
          break;
        case METHODID_REMOVE_LIMIT:
          serviceImpl.removeLimit((soma.v1.RemoveLimitRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RemoveLimitResponse>) responseObserver);
          break;
        case METHODID_APPROVE:
          serviceImpl.approve((soma.v1.ApproveRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ApproveResponse>) responseObserver);
          break;
        case METHODID_ROUTE:
          serviceImpl.route((soma.v1.RouteRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RouteResponse>) responseObserver);
          break;
        case METHODID_TREE:
          serviceImpl.tree((soma.v1.TreeRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.TreeResponse>) responseObserver);
          break;
        case METHODID_USAGE:
          serviceImpl.usage((soma.v1.UsageRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.UsageResponse>) responseObserver);
          break;
        case METHODID_VERIFY:
          serviceImpl.verify((soma.v1.VerifyRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.VerifyResponse>) responseObserver);
          break;
        case METHODID_PAY:
          serviceImpl.pay((soma.v1.PayRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.PayResponse>) responseObserver);
          break;
        case METHODID_LIST_PAYMENTS:
          serviceImpl.listPayments((soma.v1.ListPaymentsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListPaymentsResponse>) responseObserver);
          break;
        case METHODID_RESOLVE_PAYMENT:
          serviceImpl.resolvePayment((soma.v1.ResolvePaymentRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ResolvePaymentResponse>) responseObserver);
          break;
        case METHODID_STATS:
          serviceImpl.stats((soma.v1.StatsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.StatsResponse>) responseObserver);
          break;
        case METHODID_ACTIVITY:
          serviceImpl.activity((soma.v1.ActivityRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ActivityResponse>) responseObserver);
          break;
        case METHODID_PRUNE:
          serviceImpl.prune((soma.v1.PruneRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.PruneResponse>) responseObserver);
          break;
        case METHODID_SEARCH:
          serviceImpl.search((soma.v1.SearchRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SearchResponse>) responseObserver);
          break;
        case METHODID_GET_SUMMARY:
          serviceImpl.getSummary((soma.v1.GetSummaryRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetSummaryResponse>) responseObserver);
          break;
        case METHODID_COUNT_DECISIONS:
          serviceImpl.countDecisions((soma.v1.CountDecisionsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.CountDecisionsResponse>) responseObserver);
          break;
        case METHODID_LIST_TREES:
          serviceImpl.listTrees((soma.v1.ListTreesRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListTreesResponse>) responseObserver);
          break;
        case METHODID_GET_CONTEXT:
          serviceImpl.getContext((soma.v1.GetContextRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetContextResponse>) responseObserver);
          break;
        case METHODID_LATEST_EVIDENCE:
          serviceImpl.latestEvidence((soma.v1.LatestEvidenceRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.LatestEvidenceResponse>) responseObserver);
          break;
        case METHODID_STOREFRONT:
          serviceImpl.storefront((soma.v1.StorefrontRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.StorefrontResponse>) responseObserver);
          break;
        case METHODID_IDENTIFY:
          serviceImpl.identify((soma.v1.IdentifyRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.IdentifyResponse>) responseObserver);
          break;
        case METHODID_HEALTH:
          serviceImpl.health((soma.v1.HealthRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.HealthResponse>) responseObserver);
          break;
        default:
          throw new AssertionError();
      }
    }

    @java.lang.Override
    @java.lang.SuppressWarnings("unchecked")
    public io.grpc.stub.StreamObserver<Req> invoke(
        io.grpc.stub.StreamObserver<Resp> responseObserver) {
      switch (methodId) {
        case METHODID_BATCH:
          return (io.grpc.stub.StreamObserver<Req>) serviceImpl.batch(
              (io.grpc.stub.StreamObserver<soma.v1.BatchResponse>) responseObserver);
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getSendMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SendRequest,
              soma.v1.SendResponse>(
                service, METHODID_SEND)))
        .addMethod(
          getInboxMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              soma.v1.InboxRequest,
              soma.v1.InboxResponse>(
                service, METHODID_INBOX)))
        .addMethod(
          getListInboxMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListInboxRequest,
              soma.v1.ListInboxResponse>(
                service, METHODID_LIST_INBOX)))
        .addMethod(
          getClaimMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ClaimRequest,
              soma.v1.ClaimResponse>(
                service, METHODID_CLAIM)))
        .addMethod(
          getHeartbeatMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.HeartbeatRequest,
              soma.v1.HeartbeatResponse>(
                service, METHODID_HEARTBEAT)))
        .addMethod(
          getCompleteMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.CompleteRequest,
              soma.v1.CompleteResponse>(
                service, METHODID_COMPLETE)))
        .addMethod(
          getFailMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.FailRequest,
              soma.v1.FailResponse>(
                service, METHODID_FAIL)))
        .addMethod(
          getDeclineMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.DeclineRequest,
              soma.v1.DeclineResponse>(
                service, METHODID_DECLINE)))
        .addMethod(
          getCancelMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.CancelRequest,
              soma.v1.CancelResponse>(
                service, METHODID_CANCEL)))
        .addMethod(
          getRetryMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RetryRequest,
              soma.v1.RetryResponse>(
                service, METHODID_RETRY)))
        .addMethod(
          getGetMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetRequest,
              soma.v1.GetResponse>(
                service, METHODID_GET)))
        .addMethod(
          getListMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListRequest,
              soma.v1.ListResponse>(
                service, METHODID_LIST)))
        .addMethod(
          getRecordStepMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RecordStepRequest,
              soma.v1.RecordStepResponse>(
                service, METHODID_RECORD_STEP)))
        .addMethod(
          getGetStepMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetStepRequest,
              soma.v1.GetStepResponse>(
                service, METHODID_GET_STEP)))
        .addMethod(
          getListStepsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListStepsRequest,
              soma.v1.ListStepsResponse>(
                service, METHODID_LIST_STEPS)))
        .addMethod(
          getSuspendMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SuspendRequest,
              soma.v1.SuspendResponse>(
                service, METHODID_SUSPEND)))
        .addMethod(
          getListChildEndsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListChildEndsRequest,
              soma.v1.ListChildEndsResponse>(
                service, METHODID_LIST_CHILD_ENDS)))
        .addMethod(
          getAskMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.AskRequest,
              soma.v1.AskResponse>(
                service, METHODID_ASK)))
        .addMethod(
          getAnswerMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.AnswerRequest,
              soma.v1.AnswerResponse>(
                service, METHODID_ANSWER)))
        .addMethod(
          getGetQuestionMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetQuestionRequest,
              soma.v1.GetQuestionResponse>(
                service, METHODID_GET_QUESTION)))
        .addMethod(
          getListQuestionsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListQuestionsRequest,
              soma.v1.ListQuestionsResponse>(
                service, METHODID_LIST_QUESTIONS)))
        .addMethod(
          getEmitMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.EmitRequest,
              soma.v1.EmitResponse>(
                service, METHODID_EMIT)))
        .addMethod(
          getListEventsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListEventsRequest,
              soma.v1.ListEventsResponse>(
                service, METHODID_LIST_EVENTS)))
        .addMethod(
          getSpendMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SpendRequest,
              soma.v1.SpendResponse>(
                service, METHODID_SPEND)))
        .addMethod(
          getReserveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ReserveRequest,
              soma.v1.ReserveResponse>(
                service, METHODID_RESERVE)))
        .addMethod(
          getSettleMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SettleRequest,
              soma.v1.SettleResponse>(
                service, METHODID_SETTLE)))
        .addMethod(
          getSetLimitMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SetLimitRequest,
              soma.v1.SetLimitResponse>(
                service, METHODID_SET_LIMIT)))
        .addMethod(
          getListLimitsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListLimitsRequest,
              soma.v1.ListLimitsResponse>(
                service, METHODID_LIST_LIMITS)))
        .addMethod(
          getRemoveLimitMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RemoveLimitRequest,
              soma.v1.RemoveLimitResponse>(
                service, METHODID_REMOVE_LIMIT)))
        .addMethod(
          getApproveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ApproveRequest,
              soma.v1.ApproveResponse>(
                service, METHODID_APPROVE)))
        .addMethod(
          getRouteMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RouteRequest,
              soma.v1.RouteResponse>(
                service, METHODID_ROUTE)))
        .addMethod(
          getTreeMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.TreeRequest,
              soma.v1.TreeResponse>(
                service, METHODID_TREE)))
        .addMethod(
          getUsageMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.UsageRequest,
              soma.v1.UsageResponse>(
                service, METHODID_USAGE)))
        .addMethod(
          getVerifyMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.VerifyRequest,
              soma.v1.VerifyResponse>(
                service, METHODID_VERIFY)))
        .addMethod(
          getPayMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.PayRequest,
              soma.v1.PayResponse>(
                service, METHODID_PAY)))
        .addMethod(
          getListPaymentsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListPaymentsRequest,
              soma.v1.ListPaymentsResponse>(
                service, METHODID_LIST_PAYMENTS)))
        .addMethod(
          getResolvePaymentMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ResolvePaymentRequest,
              soma.v1.ResolvePaymentResponse>(
                service, METHODID_RESOLVE_PAYMENT)))
        .addMethod(
          getStatsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.StatsRequest,
              soma.v1.StatsResponse>(
                service, METHODID_STATS)))
        .addMethod(
          getActivityMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ActivityRequest,
              soma.v1.ActivityResponse>(
                service, METHODID_ACTIVITY)))
        .addMethod(
          getPruneMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.PruneRequest,
              soma.v1.PruneResponse>(
                service, METHODID_PRUNE)))
        .addMethod(
          getSearchMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SearchRequest,
              soma.v1.SearchResponse>(
                service, METHODID_SEARCH)))
        .addMethod(
          getGetSummaryMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetSummaryRequest,
              soma.v1.GetSummaryResponse>(
                service, METHODID_GET_SUMMARY)))
        .addMethod(
          getCountDecisionsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.CountDecisionsRequest,
              soma.v1.CountDecisionsResponse>(
                service, METHODID_COUNT_DECISIONS)))
        .addMethod(
          getListTreesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListTreesRequest,
              soma.v1.ListTreesResponse>(
                service, METHODID_LIST_TREES)))
        .addMethod(
          getGetContextMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetContextRequest,
              soma.v1.GetContextResponse>(
                service, METHODID_GET_CONTEXT)))
        .addMethod(
          getLatestEvidenceMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.LatestEvidenceRequest,
              soma.v1.LatestEvidenceResponse>(
                service, METHODID_LATEST_EVIDENCE)))
        .addMethod(
          getStorefrontMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.StorefrontRequest,
              soma.v1.StorefrontResponse>(
                service, METHODID_STOREFRONT)))
        .addMethod(
          getIdentifyMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.IdentifyRequest,
              soma.v1.IdentifyResponse>(
                service, METHODID_IDENTIFY)))
        .addMethod(
          getHealthMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.HealthRequest,
              soma.v1.HealthResponse>(
                service, METHODID_HEALTH)))
        .addMethod(
          getBatchMethod(),
          io.grpc.stub.ServerCalls.asyncBidiStreamingCall(
            new MethodHandlers<
              soma.v1.BatchRequest,
              soma.v1.BatchResponse>(
                service, METHODID_BATCH)))
        .build();
  }

  private static abstract class HubServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    HubServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.HubProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("HubService");
    }
  }

  private static final class HubServiceFileDescriptorSupplier
      extends HubServiceBaseDescriptorSupplier {
    HubServiceFileDescriptorSupplier() {}
  }

  private static final class HubServiceMethodDescriptorSupplier
      extends HubServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    HubServiceMethodDescriptorSupplier(java.lang.String methodName) {
      this.methodName = methodName;
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.MethodDescriptor getMethodDescriptor() {
      return getServiceDescriptor().findMethodByName(methodName);
    }
  }

  private static volatile io.grpc.ServiceDescriptor serviceDescriptor;

  public static io.grpc.ServiceDescriptor getServiceDescriptor() {
    io.grpc.ServiceDescriptor result = serviceDescriptor;
    if (result == null) {
      synchronized (HubServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new HubServiceFileDescriptorSupplier())
              .addMethod(getSendMethod())
              .addMethod(getInboxMethod())
              .addMethod(getListInboxMethod())
              .addMethod(getClaimMethod())
              .addMethod(getHeartbeatMethod())
              .addMethod(getCompleteMethod())
              .addMethod(getFailMethod())
              .addMethod(getDeclineMethod())
              .addMethod(getCancelMethod())
              .addMethod(getRetryMethod())
              .addMethod(getGetMethod())
              .addMethod(getListMethod())
              .addMethod(getRecordStepMethod())
              .addMethod(getGetStepMethod())
              .addMethod(getListStepsMethod())
              .addMethod(getSuspendMethod())
              .addMethod(getListChildEndsMethod())
              .addMethod(getAskMethod())
              .addMethod(getAnswerMethod())
              .addMethod(getGetQuestionMethod())
              .addMethod(getListQuestionsMethod())
              .addMethod(getEmitMethod())
              .addMethod(getListEventsMethod())
              .addMethod(getSpendMethod())
              .addMethod(getReserveMethod())
              .addMethod(getSettleMethod())
              .addMethod(getSetLimitMethod())
              .addMethod(getListLimitsMethod())
              .addMethod(getRemoveLimitMethod())
              .addMethod(getApproveMethod())
              .addMethod(getRouteMethod())
              .addMethod(getTreeMethod())
              .addMethod(getUsageMethod())
              .addMethod(getVerifyMethod())
              .addMethod(getPayMethod())
              .addMethod(getListPaymentsMethod())
              .addMethod(getResolvePaymentMethod())
              .addMethod(getStatsMethod())
              .addMethod(getActivityMethod())
              .addMethod(getPruneMethod())
              .addMethod(getSearchMethod())
              .addMethod(getGetSummaryMethod())
              .addMethod(getCountDecisionsMethod())
              .addMethod(getListTreesMethod())
              .addMethod(getGetContextMethod())
              .addMethod(getLatestEvidenceMethod())
              .addMethod(getStorefrontMethod())
              .addMethod(getIdentifyMethod())
              .addMethod(getHealthMethod())
              .addMethod(getBatchMethod())
              .build();
        }
      }
    }
    return result;
  }
}
