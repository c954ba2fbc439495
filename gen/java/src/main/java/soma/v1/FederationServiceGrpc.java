package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class FederationServiceGrpc {

  private FederationServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.FederationService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.AddPeerRequest,
      soma.v1.AddPeerResponse> getAddPeerMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "AddPeer",
      requestType = soma.v1.AddPeerRequest.class,
      responseType = soma.v1.AddPeerResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.AddPeerRequest,
      soma.v1.AddPeerResponse> getAddPeerMethod() {
    io.grpc.MethodDescriptor<soma.v1.AddPeerRequest, soma.v1.AddPeerResponse> getAddPeerMethod;
    if ((getAddPeerMethod = FederationServiceGrpc.getAddPeerMethod) == null) {
      synchronized (FederationServiceGrpc.class) {
        if ((getAddPeerMethod = FederationServiceGrpc.getAddPeerMethod) == null) {
          FederationServiceGrpc.getAddPeerMethod = getAddPeerMethod =
              io.grpc.MethodDescriptor.<soma.v1.AddPeerRequest, soma.v1.AddPeerResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "AddPeer"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddPeerRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddPeerResponse.getDefaultInstance()))
              .setSchemaDescriptor(new FederationServiceMethodDescriptorSupplier("AddPeer"))
              .build();
        }
      }
    }
    return getAddPeerMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListPeersRequest,
      soma.v1.ListPeersResponse> getListPeersMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListPeers",
      requestType = soma.v1.ListPeersRequest.class,
      responseType = soma.v1.ListPeersResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListPeersRequest,
      soma.v1.ListPeersResponse> getListPeersMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListPeersRequest, soma.v1.ListPeersResponse> getListPeersMethod;
    if ((getListPeersMethod = FederationServiceGrpc.getListPeersMethod) == null) {
      synchronized (FederationServiceGrpc.class) {
        if ((getListPeersMethod = FederationServiceGrpc.getListPeersMethod) == null) {
          FederationServiceGrpc.getListPeersMethod = getListPeersMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListPeersRequest, soma.v1.ListPeersResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListPeers"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListPeersRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListPeersResponse.getDefaultInstance()))
              .setSchemaDescriptor(new FederationServiceMethodDescriptorSupplier("ListPeers"))
              .build();
        }
      }
    }
    return getListPeersMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RemovePeerRequest,
      soma.v1.RemovePeerResponse> getRemovePeerMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RemovePeer",
      requestType = soma.v1.RemovePeerRequest.class,
      responseType = soma.v1.RemovePeerResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RemovePeerRequest,
      soma.v1.RemovePeerResponse> getRemovePeerMethod() {
    io.grpc.MethodDescriptor<soma.v1.RemovePeerRequest, soma.v1.RemovePeerResponse> getRemovePeerMethod;
    if ((getRemovePeerMethod = FederationServiceGrpc.getRemovePeerMethod) == null) {
      synchronized (FederationServiceGrpc.class) {
        if ((getRemovePeerMethod = FederationServiceGrpc.getRemovePeerMethod) == null) {
          FederationServiceGrpc.getRemovePeerMethod = getRemovePeerMethod =
              io.grpc.MethodDescriptor.<soma.v1.RemovePeerRequest, soma.v1.RemovePeerResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RemovePeer"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemovePeerRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemovePeerResponse.getDefaultInstance()))
              .setSchemaDescriptor(new FederationServiceMethodDescriptorSupplier("RemovePeer"))
              .build();
        }
      }
    }
    return getRemovePeerMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ExchangeRequest,
      soma.v1.ExchangeResponse> getExchangeMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Exchange",
      requestType = soma.v1.ExchangeRequest.class,
      responseType = soma.v1.ExchangeResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ExchangeRequest,
      soma.v1.ExchangeResponse> getExchangeMethod() {
    io.grpc.MethodDescriptor<soma.v1.ExchangeRequest, soma.v1.ExchangeResponse> getExchangeMethod;
    if ((getExchangeMethod = FederationServiceGrpc.getExchangeMethod) == null) {
      synchronized (FederationServiceGrpc.class) {
        if ((getExchangeMethod = FederationServiceGrpc.getExchangeMethod) == null) {
          FederationServiceGrpc.getExchangeMethod = getExchangeMethod =
              io.grpc.MethodDescriptor.<soma.v1.ExchangeRequest, soma.v1.ExchangeResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Exchange"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ExchangeRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ExchangeResponse.getDefaultInstance()))
              .setSchemaDescriptor(new FederationServiceMethodDescriptorSupplier("Exchange"))
              .build();
        }
      }
    }
    return getExchangeMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static FederationServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<FederationServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<FederationServiceStub>() {
        @java.lang.Override
        public FederationServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new FederationServiceStub(channel, callOptions);
        }
      };
    return FederationServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static FederationServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<FederationServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<FederationServiceBlockingV2Stub>() {
        @java.lang.Override
        public FederationServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new FederationServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return FederationServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static FederationServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<FederationServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<FederationServiceBlockingStub>() {
        @java.lang.Override
        public FederationServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new FederationServiceBlockingStub(channel, callOptions);
        }
      };
    return FederationServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static FederationServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<FederationServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<FederationServiceFutureStub>() {
        @java.lang.Override
        public FederationServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new FederationServiceFutureStub(channel, callOptions);
        }
      };
    return FederationServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Pins a peer. For the operator.
     * </pre>
     */
    default void addPeer(soma.v1.AddPeerRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddPeerResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAddPeerMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the peers, each with the state of its outbox. For the operator.
     * </pre>
     */
    default void listPeers(soma.v1.ListPeersRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListPeersResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListPeersMethod(), responseObserver);
    }

    /**
     * <pre>
     * Unpins a peer. For the operator.
     * </pre>
     */
    default void removePeer(soma.v1.RemovePeerRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemovePeerResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRemovePeerMethod(), responseObserver);
    }

    /**
     * <pre>
     * Takes a parcel from a pinned peer, whose signature stands in for a token.
     * </pre>
     */
    default void exchange(soma.v1.ExchangeRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ExchangeResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getExchangeMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service FederationService.
   * <pre>
   * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
   * </pre>
   */
  public static abstract class FederationServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return FederationServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service FederationService.
   * <pre>
   * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
   * </pre>
   */
  public static final class FederationServiceStub
      extends io.grpc.stub.AbstractAsyncStub<FederationServiceStub> {
    private FederationServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected FederationServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new FederationServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Pins a peer. For the operator.
     * </pre>
     */
    public void addPeer(soma.v1.AddPeerRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddPeerResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAddPeerMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the peers, each with the state of its outbox. For the operator.
     * </pre>
     */
    public void listPeers(soma.v1.ListPeersRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListPeersResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListPeersMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Unpins a peer. For the operator.
     * </pre>
     */
    public void removePeer(soma.v1.RemovePeerRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemovePeerResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRemovePeerMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Takes a parcel from a pinned peer, whose signature stands in for a token.
     * </pre>
     */
    public void exchange(soma.v1.ExchangeRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ExchangeResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getExchangeMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service FederationService.
   * <pre>
   * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
   * </pre>
   */
  public static final class FederationServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<FederationServiceBlockingV2Stub> {
    private FederationServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected FederationServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new FederationServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Pins a peer. For the operator.
     * </pre>
     */
    public soma.v1.AddPeerResponse addPeer(soma.v1.AddPeerRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAddPeerMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the peers, each with the state of its outbox. For the operator.
     * </pre>
     */
    public soma.v1.ListPeersResponse listPeers(soma.v1.ListPeersRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListPeersMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Unpins a peer. For the operator.
     * </pre>
     */
    public soma.v1.RemovePeerResponse removePeer(soma.v1.RemovePeerRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRemovePeerMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Takes a parcel from a pinned peer, whose signature stands in for a token.
     * </pre>
     */
    public soma.v1.ExchangeResponse exchange(soma.v1.ExchangeRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getExchangeMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service FederationService.
   * <pre>
   * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
   * </pre>
   */
  public static final class FederationServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<FederationServiceBlockingStub> {
    private FederationServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected FederationServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new FederationServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Pins a peer. For the operator.
     * </pre>
     */
    public soma.v1.AddPeerResponse addPeer(soma.v1.AddPeerRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAddPeerMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the peers, each with the state of its outbox. For the operator.
     * </pre>
     */
    public soma.v1.ListPeersResponse listPeers(soma.v1.ListPeersRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListPeersMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Unpins a peer. For the operator.
     * </pre>
     */
    public soma.v1.RemovePeerResponse removePeer(soma.v1.RemovePeerRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRemovePeerMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Takes a parcel from a pinned peer, whose signature stands in for a token.
     * </pre>
     */
    public soma.v1.ExchangeResponse exchange(soma.v1.ExchangeRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getExchangeMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service FederationService.
   * <pre>
   * Hubs that have pinned each other's keys, and what they exchange. See docs/federation.md.
   * </pre>
   */
  public static final class FederationServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<FederationServiceFutureStub> {
    private FederationServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected FederationServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new FederationServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Pins a peer. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.AddPeerResponse> addPeer(
        soma.v1.AddPeerRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAddPeerMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the peers, each with the state of its outbox. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListPeersResponse> listPeers(
        soma.v1.ListPeersRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListPeersMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Unpins a peer. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RemovePeerResponse> removePeer(
        soma.v1.RemovePeerRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRemovePeerMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Takes a parcel from a pinned peer, whose signature stands in for a token.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ExchangeResponse> exchange(
        soma.v1.ExchangeRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getExchangeMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_ADD_PEER = 0;
  private static final int METHODID_LIST_PEERS = 1;
  private static final int METHODID_REMOVE_PEER = 2;
  private static final int METHODID_EXCHANGE = 3;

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
        case METHODID_ADD_PEER:
          serviceImpl.addPeer((soma.v1.AddPeerRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.AddPeerResponse>) responseObserver);
          break;
        case METHODID_LIST_PEERS:
          serviceImpl.listPeers((soma.v1.ListPeersRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListPeersResponse>) responseObserver);
          break;
        case METHODID_REMOVE_PEER:
          serviceImpl.removePeer((soma.v1.RemovePeerRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RemovePeerResponse>) responseObserver);
          break;
        case METHODID_EXCHANGE:
          serviceImpl.exchange((soma.v1.ExchangeRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ExchangeResponse>) responseObserver);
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
          getAddPeerMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.AddPeerRequest,
              soma.v1.AddPeerResponse>(
                service, METHODID_ADD_PEER)))
        .addMethod(
          getListPeersMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListPeersRequest,
              soma.v1.ListPeersResponse>(
                service, METHODID_LIST_PEERS)))
        .addMethod(
          getRemovePeerMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RemovePeerRequest,
              soma.v1.RemovePeerResponse>(
                service, METHODID_REMOVE_PEER)))
        .addMethod(
          getExchangeMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ExchangeRequest,
              soma.v1.ExchangeResponse>(
                service, METHODID_EXCHANGE)))
        .build();
  }

  private static abstract class FederationServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    FederationServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.FederationProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("FederationService");
    }
  }

  private static final class FederationServiceFileDescriptorSupplier
      extends FederationServiceBaseDescriptorSupplier {
    FederationServiceFileDescriptorSupplier() {}
  }

  private static final class FederationServiceMethodDescriptorSupplier
      extends FederationServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    FederationServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (FederationServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new FederationServiceFileDescriptorSupplier())
              .addMethod(getAddPeerMethod())
              .addMethod(getListPeersMethod())
              .addMethod(getRemovePeerMethod())
              .addMethod(getExchangeMethod())
              .build();
        }
      }
    }
    return result;
  }
}
