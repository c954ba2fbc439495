package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Proves what happened at this hub, and holds other hubs to what they have signed.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class HistoryServiceGrpc {

  private HistoryServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.HistoryService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.GetCheckpointRequest,
      soma.v1.GetCheckpointResponse> getGetCheckpointMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetCheckpoint",
      requestType = soma.v1.GetCheckpointRequest.class,
      responseType = soma.v1.GetCheckpointResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetCheckpointRequest,
      soma.v1.GetCheckpointResponse> getGetCheckpointMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetCheckpointRequest, soma.v1.GetCheckpointResponse> getGetCheckpointMethod;
    if ((getGetCheckpointMethod = HistoryServiceGrpc.getGetCheckpointMethod) == null) {
      synchronized (HistoryServiceGrpc.class) {
        if ((getGetCheckpointMethod = HistoryServiceGrpc.getGetCheckpointMethod) == null) {
          HistoryServiceGrpc.getGetCheckpointMethod = getGetCheckpointMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetCheckpointRequest, soma.v1.GetCheckpointResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetCheckpoint"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetCheckpointRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetCheckpointResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HistoryServiceMethodDescriptorSupplier("GetCheckpoint"))
              .build();
        }
      }
    }
    return getGetCheckpointMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ProveRequest,
      soma.v1.ProveResponse> getProveMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Prove",
      requestType = soma.v1.ProveRequest.class,
      responseType = soma.v1.ProveResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ProveRequest,
      soma.v1.ProveResponse> getProveMethod() {
    io.grpc.MethodDescriptor<soma.v1.ProveRequest, soma.v1.ProveResponse> getProveMethod;
    if ((getProveMethod = HistoryServiceGrpc.getProveMethod) == null) {
      synchronized (HistoryServiceGrpc.class) {
        if ((getProveMethod = HistoryServiceGrpc.getProveMethod) == null) {
          HistoryServiceGrpc.getProveMethod = getProveMethod =
              io.grpc.MethodDescriptor.<soma.v1.ProveRequest, soma.v1.ProveResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Prove"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ProveRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ProveResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HistoryServiceMethodDescriptorSupplier("Prove"))
              .build();
        }
      }
    }
    return getProveMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.VerifyHistoryRequest,
      soma.v1.VerifyHistoryResponse> getVerifyHistoryMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "VerifyHistory",
      requestType = soma.v1.VerifyHistoryRequest.class,
      responseType = soma.v1.VerifyHistoryResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.VerifyHistoryRequest,
      soma.v1.VerifyHistoryResponse> getVerifyHistoryMethod() {
    io.grpc.MethodDescriptor<soma.v1.VerifyHistoryRequest, soma.v1.VerifyHistoryResponse> getVerifyHistoryMethod;
    if ((getVerifyHistoryMethod = HistoryServiceGrpc.getVerifyHistoryMethod) == null) {
      synchronized (HistoryServiceGrpc.class) {
        if ((getVerifyHistoryMethod = HistoryServiceGrpc.getVerifyHistoryMethod) == null) {
          HistoryServiceGrpc.getVerifyHistoryMethod = getVerifyHistoryMethod =
              io.grpc.MethodDescriptor.<soma.v1.VerifyHistoryRequest, soma.v1.VerifyHistoryResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "VerifyHistory"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.VerifyHistoryRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.VerifyHistoryResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HistoryServiceMethodDescriptorSupplier("VerifyHistory"))
              .build();
        }
      }
    }
    return getVerifyHistoryMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ExportHistoryRequest,
      soma.v1.ExportHistoryResponse> getExportHistoryMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ExportHistory",
      requestType = soma.v1.ExportHistoryRequest.class,
      responseType = soma.v1.ExportHistoryResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ExportHistoryRequest,
      soma.v1.ExportHistoryResponse> getExportHistoryMethod() {
    io.grpc.MethodDescriptor<soma.v1.ExportHistoryRequest, soma.v1.ExportHistoryResponse> getExportHistoryMethod;
    if ((getExportHistoryMethod = HistoryServiceGrpc.getExportHistoryMethod) == null) {
      synchronized (HistoryServiceGrpc.class) {
        if ((getExportHistoryMethod = HistoryServiceGrpc.getExportHistoryMethod) == null) {
          HistoryServiceGrpc.getExportHistoryMethod = getExportHistoryMethod =
              io.grpc.MethodDescriptor.<soma.v1.ExportHistoryRequest, soma.v1.ExportHistoryResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ExportHistory"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ExportHistoryRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ExportHistoryResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HistoryServiceMethodDescriptorSupplier("ExportHistory"))
              .build();
        }
      }
    }
    return getExportHistoryMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ImportHistoryRequest,
      soma.v1.ImportHistoryResponse> getImportHistoryMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ImportHistory",
      requestType = soma.v1.ImportHistoryRequest.class,
      responseType = soma.v1.ImportHistoryResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ImportHistoryRequest,
      soma.v1.ImportHistoryResponse> getImportHistoryMethod() {
    io.grpc.MethodDescriptor<soma.v1.ImportHistoryRequest, soma.v1.ImportHistoryResponse> getImportHistoryMethod;
    if ((getImportHistoryMethod = HistoryServiceGrpc.getImportHistoryMethod) == null) {
      synchronized (HistoryServiceGrpc.class) {
        if ((getImportHistoryMethod = HistoryServiceGrpc.getImportHistoryMethod) == null) {
          HistoryServiceGrpc.getImportHistoryMethod = getImportHistoryMethod =
              io.grpc.MethodDescriptor.<soma.v1.ImportHistoryRequest, soma.v1.ImportHistoryResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ImportHistory"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ImportHistoryRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ImportHistoryResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HistoryServiceMethodDescriptorSupplier("ImportHistory"))
              .build();
        }
      }
    }
    return getImportHistoryMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListHistoriesRequest,
      soma.v1.ListHistoriesResponse> getListHistoriesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListHistories",
      requestType = soma.v1.ListHistoriesRequest.class,
      responseType = soma.v1.ListHistoriesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListHistoriesRequest,
      soma.v1.ListHistoriesResponse> getListHistoriesMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListHistoriesRequest, soma.v1.ListHistoriesResponse> getListHistoriesMethod;
    if ((getListHistoriesMethod = HistoryServiceGrpc.getListHistoriesMethod) == null) {
      synchronized (HistoryServiceGrpc.class) {
        if ((getListHistoriesMethod = HistoryServiceGrpc.getListHistoriesMethod) == null) {
          HistoryServiceGrpc.getListHistoriesMethod = getListHistoriesMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListHistoriesRequest, soma.v1.ListHistoriesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListHistories"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListHistoriesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListHistoriesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new HistoryServiceMethodDescriptorSupplier("ListHistories"))
              .build();
        }
      }
    }
    return getListHistoriesMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static HistoryServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HistoryServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HistoryServiceStub>() {
        @java.lang.Override
        public HistoryServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HistoryServiceStub(channel, callOptions);
        }
      };
    return HistoryServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static HistoryServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HistoryServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HistoryServiceBlockingV2Stub>() {
        @java.lang.Override
        public HistoryServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HistoryServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return HistoryServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static HistoryServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HistoryServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HistoryServiceBlockingStub>() {
        @java.lang.Override
        public HistoryServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HistoryServiceBlockingStub(channel, callOptions);
        }
      };
    return HistoryServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static HistoryServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<HistoryServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<HistoryServiceFutureStub>() {
        @java.lang.Override
        public HistoryServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new HistoryServiceFutureStub(channel, callOptions);
        }
      };
    return HistoryServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Proves what happened at this hub, and holds other hubs to what they have signed.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Gives a signed checkpoint of all events so far, and proves that it extends an earlier one.
     * </pre>
     */
    default void getCheckpoint(soma.v1.GetCheckpointRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetCheckpointResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetCheckpointMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives what anyone needs to check, offline, what became of one envelope.
     * </pre>
     */
    default void prove(soma.v1.ProveRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ProveResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getProveMethod(), responseObserver);
    }

    /**
     * <pre>
     * Recomputes a stretch of the history from the stored events. The last one is also held to the
     * checkpoints and the anchors.
     * </pre>
     */
    default void verifyHistory(soma.v1.VerifyHistoryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.VerifyHistoryResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getVerifyHistoryMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads a page of a history. Of a private envelope it gives only commitments.
     * </pre>
     */
    default void exportHistory(soma.v1.ExportHistoryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ExportHistoryResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getExportHistoryMethod(), responseObserver);
    }

    /**
     * <pre>
     * Checks and stores a page of another hub's history.
     * </pre>
     */
    default void importHistory(soma.v1.ImportHistoryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ImportHistoryResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getImportHistoryMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the other hubs whose checkpoints are held, with any evidence against them.
     * </pre>
     */
    default void listHistories(soma.v1.ListHistoriesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListHistoriesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListHistoriesMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service HistoryService.
   * <pre>
   * Proves what happened at this hub, and holds other hubs to what they have signed.
   * </pre>
   */
  public static abstract class HistoryServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return HistoryServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service HistoryService.
   * <pre>
   * Proves what happened at this hub, and holds other hubs to what they have signed.
   * </pre>
   */
  public static final class HistoryServiceStub
      extends io.grpc.stub.AbstractAsyncStub<HistoryServiceStub> {
    private HistoryServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HistoryServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HistoryServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a signed checkpoint of all events so far, and proves that it extends an earlier one.
     * </pre>
     */
    public void getCheckpoint(soma.v1.GetCheckpointRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetCheckpointResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetCheckpointMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives what anyone needs to check, offline, what became of one envelope.
     * </pre>
     */
    public void prove(soma.v1.ProveRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ProveResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getProveMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Recomputes a stretch of the history from the stored events. The last one is also held to the
     * checkpoints and the anchors.
     * </pre>
     */
    public void verifyHistory(soma.v1.VerifyHistoryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.VerifyHistoryResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getVerifyHistoryMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads a page of a history. Of a private envelope it gives only commitments.
     * </pre>
     */
    public void exportHistory(soma.v1.ExportHistoryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ExportHistoryResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getExportHistoryMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Checks and stores a page of another hub's history.
     * </pre>
     */
    public void importHistory(soma.v1.ImportHistoryRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ImportHistoryResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getImportHistoryMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the other hubs whose checkpoints are held, with any evidence against them.
     * </pre>
     */
    public void listHistories(soma.v1.ListHistoriesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListHistoriesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListHistoriesMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service HistoryService.
   * <pre>
   * Proves what happened at this hub, and holds other hubs to what they have signed.
   * </pre>
   */
  public static final class HistoryServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<HistoryServiceBlockingV2Stub> {
    private HistoryServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HistoryServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HistoryServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a signed checkpoint of all events so far, and proves that it extends an earlier one.
     * </pre>
     */
    public soma.v1.GetCheckpointResponse getCheckpoint(soma.v1.GetCheckpointRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetCheckpointMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives what anyone needs to check, offline, what became of one envelope.
     * </pre>
     */
    public soma.v1.ProveResponse prove(soma.v1.ProveRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getProveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Recomputes a stretch of the history from the stored events. The last one is also held to the
     * checkpoints and the anchors.
     * </pre>
     */
    public soma.v1.VerifyHistoryResponse verifyHistory(soma.v1.VerifyHistoryRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getVerifyHistoryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a page of a history. Of a private envelope it gives only commitments.
     * </pre>
     */
    public soma.v1.ExportHistoryResponse exportHistory(soma.v1.ExportHistoryRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getExportHistoryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks and stores a page of another hub's history.
     * </pre>
     */
    public soma.v1.ImportHistoryResponse importHistory(soma.v1.ImportHistoryRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getImportHistoryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the other hubs whose checkpoints are held, with any evidence against them.
     * </pre>
     */
    public soma.v1.ListHistoriesResponse listHistories(soma.v1.ListHistoriesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListHistoriesMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service HistoryService.
   * <pre>
   * Proves what happened at this hub, and holds other hubs to what they have signed.
   * </pre>
   */
  public static final class HistoryServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<HistoryServiceBlockingStub> {
    private HistoryServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HistoryServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HistoryServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a signed checkpoint of all events so far, and proves that it extends an earlier one.
     * </pre>
     */
    public soma.v1.GetCheckpointResponse getCheckpoint(soma.v1.GetCheckpointRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetCheckpointMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives what anyone needs to check, offline, what became of one envelope.
     * </pre>
     */
    public soma.v1.ProveResponse prove(soma.v1.ProveRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getProveMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Recomputes a stretch of the history from the stored events. The last one is also held to the
     * checkpoints and the anchors.
     * </pre>
     */
    public soma.v1.VerifyHistoryResponse verifyHistory(soma.v1.VerifyHistoryRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getVerifyHistoryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads a page of a history. Of a private envelope it gives only commitments.
     * </pre>
     */
    public soma.v1.ExportHistoryResponse exportHistory(soma.v1.ExportHistoryRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getExportHistoryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Checks and stores a page of another hub's history.
     * </pre>
     */
    public soma.v1.ImportHistoryResponse importHistory(soma.v1.ImportHistoryRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getImportHistoryMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the other hubs whose checkpoints are held, with any evidence against them.
     * </pre>
     */
    public soma.v1.ListHistoriesResponse listHistories(soma.v1.ListHistoriesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListHistoriesMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service HistoryService.
   * <pre>
   * Proves what happened at this hub, and holds other hubs to what they have signed.
   * </pre>
   */
  public static final class HistoryServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<HistoryServiceFutureStub> {
    private HistoryServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected HistoryServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new HistoryServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a signed checkpoint of all events so far, and proves that it extends an earlier one.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetCheckpointResponse> getCheckpoint(
        soma.v1.GetCheckpointRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetCheckpointMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives what anyone needs to check, offline, what became of one envelope.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ProveResponse> prove(
        soma.v1.ProveRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getProveMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Recomputes a stretch of the history from the stored events. The last one is also held to the
     * checkpoints and the anchors.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.VerifyHistoryResponse> verifyHistory(
        soma.v1.VerifyHistoryRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getVerifyHistoryMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads a page of a history. Of a private envelope it gives only commitments.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ExportHistoryResponse> exportHistory(
        soma.v1.ExportHistoryRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getExportHistoryMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Checks and stores a page of another hub's history.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ImportHistoryResponse> importHistory(
        soma.v1.ImportHistoryRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getImportHistoryMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the other hubs whose checkpoints are held, with any evidence against them.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListHistoriesResponse> listHistories(
        soma.v1.ListHistoriesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListHistoriesMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_GET_CHECKPOINT = 0;
  private static final int METHODID_PROVE = 1;
  private static final int METHODID_VERIFY_HISTORY = 2;
  private static final int METHODID_EXPORT_HISTORY = 3;
  private static final int METHODID_IMPORT_HISTORY = 4;
  private static final int METHODID_LIST_HISTORIES = 5;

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
        case METHODID_GET_CHECKPOINT:
          serviceImpl.getCheckpoint((soma.v1.GetCheckpointRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetCheckpointResponse>) responseObserver);
          break;
        case METHODID_PROVE:
          serviceImpl.prove((soma.v1.ProveRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ProveResponse>) responseObserver);
          break;
        case METHODID_VERIFY_HISTORY:
          serviceImpl.verifyHistory((soma.v1.VerifyHistoryRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.VerifyHistoryResponse>) responseObserver);
          break;
        case METHODID_EXPORT_HISTORY:
          serviceImpl.exportHistory((soma.v1.ExportHistoryRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ExportHistoryResponse>) responseObserver);
          break;
        case METHODID_IMPORT_HISTORY:
          serviceImpl.importHistory((soma.v1.ImportHistoryRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ImportHistoryResponse>) responseObserver);
          break;
        case METHODID_LIST_HISTORIES:
          serviceImpl.listHistories((soma.v1.ListHistoriesRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListHistoriesResponse>) responseObserver);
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
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getGetCheckpointMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetCheckpointRequest,
              soma.v1.GetCheckpointResponse>(
                service, METHODID_GET_CHECKPOINT)))
        .addMethod(
          getProveMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ProveRequest,
              soma.v1.ProveResponse>(
                service, METHODID_PROVE)))
        .addMethod(
          getVerifyHistoryMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.VerifyHistoryRequest,
              soma.v1.VerifyHistoryResponse>(
                service, METHODID_VERIFY_HISTORY)))
        .addMethod(
          getExportHistoryMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ExportHistoryRequest,
              soma.v1.ExportHistoryResponse>(
                service, METHODID_EXPORT_HISTORY)))
        .addMethod(
          getImportHistoryMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ImportHistoryRequest,
              soma.v1.ImportHistoryResponse>(
                service, METHODID_IMPORT_HISTORY)))
        .addMethod(
          getListHistoriesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListHistoriesRequest,
              soma.v1.ListHistoriesResponse>(
                service, METHODID_LIST_HISTORIES)))
        .build();
  }

  private static abstract class HistoryServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    HistoryServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.HistoryProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("HistoryService");
    }
  }

  private static final class HistoryServiceFileDescriptorSupplier
      extends HistoryServiceBaseDescriptorSupplier {
    HistoryServiceFileDescriptorSupplier() {}
  }

  private static final class HistoryServiceMethodDescriptorSupplier
      extends HistoryServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    HistoryServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (HistoryServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new HistoryServiceFileDescriptorSupplier())
              .addMethod(getGetCheckpointMethod())
              .addMethod(getProveMethod())
              .addMethod(getVerifyHistoryMethod())
              .addMethod(getExportHistoryMethod())
              .addMethod(getImportHistoryMethod())
              .addMethod(getListHistoriesMethod())
              .build();
        }
      }
    }
    return result;
  }
}
