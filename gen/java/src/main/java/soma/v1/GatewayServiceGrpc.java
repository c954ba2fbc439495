package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * The model providers that the gateway calls, and the calls that it has made. The calls themselves
 * go to `/llm/NAME/v1/…`, in the provider's own API.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class GatewayServiceGrpc {

  private GatewayServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.GatewayService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.AddProviderRequest,
      soma.v1.AddProviderResponse> getAddProviderMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "AddProvider",
      requestType = soma.v1.AddProviderRequest.class,
      responseType = soma.v1.AddProviderResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.AddProviderRequest,
      soma.v1.AddProviderResponse> getAddProviderMethod() {
    io.grpc.MethodDescriptor<soma.v1.AddProviderRequest, soma.v1.AddProviderResponse> getAddProviderMethod;
    if ((getAddProviderMethod = GatewayServiceGrpc.getAddProviderMethod) == null) {
      synchronized (GatewayServiceGrpc.class) {
        if ((getAddProviderMethod = GatewayServiceGrpc.getAddProviderMethod) == null) {
          GatewayServiceGrpc.getAddProviderMethod = getAddProviderMethod =
              io.grpc.MethodDescriptor.<soma.v1.AddProviderRequest, soma.v1.AddProviderResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "AddProvider"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddProviderRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddProviderResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GatewayServiceMethodDescriptorSupplier("AddProvider"))
              .build();
        }
      }
    }
    return getAddProviderMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListProvidersRequest,
      soma.v1.ListProvidersResponse> getListProvidersMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListProviders",
      requestType = soma.v1.ListProvidersRequest.class,
      responseType = soma.v1.ListProvidersResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListProvidersRequest,
      soma.v1.ListProvidersResponse> getListProvidersMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListProvidersRequest, soma.v1.ListProvidersResponse> getListProvidersMethod;
    if ((getListProvidersMethod = GatewayServiceGrpc.getListProvidersMethod) == null) {
      synchronized (GatewayServiceGrpc.class) {
        if ((getListProvidersMethod = GatewayServiceGrpc.getListProvidersMethod) == null) {
          GatewayServiceGrpc.getListProvidersMethod = getListProvidersMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListProvidersRequest, soma.v1.ListProvidersResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListProviders"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListProvidersRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListProvidersResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GatewayServiceMethodDescriptorSupplier("ListProviders"))
              .build();
        }
      }
    }
    return getListProvidersMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SetModelPriceRequest,
      soma.v1.SetModelPriceResponse> getSetModelPriceMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "SetModelPrice",
      requestType = soma.v1.SetModelPriceRequest.class,
      responseType = soma.v1.SetModelPriceResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SetModelPriceRequest,
      soma.v1.SetModelPriceResponse> getSetModelPriceMethod() {
    io.grpc.MethodDescriptor<soma.v1.SetModelPriceRequest, soma.v1.SetModelPriceResponse> getSetModelPriceMethod;
    if ((getSetModelPriceMethod = GatewayServiceGrpc.getSetModelPriceMethod) == null) {
      synchronized (GatewayServiceGrpc.class) {
        if ((getSetModelPriceMethod = GatewayServiceGrpc.getSetModelPriceMethod) == null) {
          GatewayServiceGrpc.getSetModelPriceMethod = getSetModelPriceMethod =
              io.grpc.MethodDescriptor.<soma.v1.SetModelPriceRequest, soma.v1.SetModelPriceResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "SetModelPrice"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SetModelPriceRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SetModelPriceResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GatewayServiceMethodDescriptorSupplier("SetModelPrice"))
              .build();
        }
      }
    }
    return getSetModelPriceMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RemoveProviderRequest,
      soma.v1.RemoveProviderResponse> getRemoveProviderMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RemoveProvider",
      requestType = soma.v1.RemoveProviderRequest.class,
      responseType = soma.v1.RemoveProviderResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RemoveProviderRequest,
      soma.v1.RemoveProviderResponse> getRemoveProviderMethod() {
    io.grpc.MethodDescriptor<soma.v1.RemoveProviderRequest, soma.v1.RemoveProviderResponse> getRemoveProviderMethod;
    if ((getRemoveProviderMethod = GatewayServiceGrpc.getRemoveProviderMethod) == null) {
      synchronized (GatewayServiceGrpc.class) {
        if ((getRemoveProviderMethod = GatewayServiceGrpc.getRemoveProviderMethod) == null) {
          GatewayServiceGrpc.getRemoveProviderMethod = getRemoveProviderMethod =
              io.grpc.MethodDescriptor.<soma.v1.RemoveProviderRequest, soma.v1.RemoveProviderResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RemoveProvider"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveProviderRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveProviderResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GatewayServiceMethodDescriptorSupplier("RemoveProvider"))
              .build();
        }
      }
    }
    return getRemoveProviderMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListModelCallsRequest,
      soma.v1.ListModelCallsResponse> getListModelCallsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListModelCalls",
      requestType = soma.v1.ListModelCallsRequest.class,
      responseType = soma.v1.ListModelCallsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListModelCallsRequest,
      soma.v1.ListModelCallsResponse> getListModelCallsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListModelCallsRequest, soma.v1.ListModelCallsResponse> getListModelCallsMethod;
    if ((getListModelCallsMethod = GatewayServiceGrpc.getListModelCallsMethod) == null) {
      synchronized (GatewayServiceGrpc.class) {
        if ((getListModelCallsMethod = GatewayServiceGrpc.getListModelCallsMethod) == null) {
          GatewayServiceGrpc.getListModelCallsMethod = getListModelCallsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListModelCallsRequest, soma.v1.ListModelCallsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListModelCalls"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListModelCallsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListModelCallsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new GatewayServiceMethodDescriptorSupplier("ListModelCalls"))
              .build();
        }
      }
    }
    return getListModelCallsMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static GatewayServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GatewayServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GatewayServiceStub>() {
        @java.lang.Override
        public GatewayServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GatewayServiceStub(channel, callOptions);
        }
      };
    return GatewayServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static GatewayServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GatewayServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GatewayServiceBlockingV2Stub>() {
        @java.lang.Override
        public GatewayServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GatewayServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return GatewayServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static GatewayServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GatewayServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GatewayServiceBlockingStub>() {
        @java.lang.Override
        public GatewayServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GatewayServiceBlockingStub(channel, callOptions);
        }
      };
    return GatewayServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static GatewayServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<GatewayServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<GatewayServiceFutureStub>() {
        @java.lang.Override
        public GatewayServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new GatewayServiceFutureStub(channel, callOptions);
        }
      };
    return GatewayServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * The model providers that the gateway calls, and the calls that it has made. The calls themselves
   * go to `/llm/NAME/v1/…`, in the provider's own API.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Adds a provider. For the operator.
     * </pre>
     */
    default void addProvider(soma.v1.AddProviderRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddProviderResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAddProviderMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the providers, with the prices that were set for them. For the operator.
     * </pre>
     */
    default void listProviders(soma.v1.ListProvidersRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListProvidersResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListProvidersMethod(), responseObserver);
    }

    /**
     * <pre>
     * Sets a model's price at one provider, in place of the listed one. For the operator.
     * </pre>
     */
    default void setModelPrice(soma.v1.SetModelPriceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SetModelPriceResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSetModelPriceMethod(), responseObserver);
    }

    /**
     * <pre>
     * Removes a provider and its prices. For the operator.
     * </pre>
     */
    default void removeProvider(soma.v1.RemoveProviderRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveProviderResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRemoveProviderMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the settled model calls of one envelope, in the order in which they began.
     * </pre>
     */
    default void listModelCalls(soma.v1.ListModelCallsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListModelCallsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListModelCallsMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service GatewayService.
   * <pre>
   * The model providers that the gateway calls, and the calls that it has made. The calls themselves
   * go to `/llm/NAME/v1/…`, in the provider's own API.
   * </pre>
   */
  public static abstract class GatewayServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return GatewayServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service GatewayService.
   * <pre>
   * The model providers that the gateway calls, and the calls that it has made. The calls themselves
   * go to `/llm/NAME/v1/…`, in the provider's own API.
   * </pre>
   */
  public static final class GatewayServiceStub
      extends io.grpc.stub.AbstractAsyncStub<GatewayServiceStub> {
    private GatewayServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GatewayServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GatewayServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a provider. For the operator.
     * </pre>
     */
    public void addProvider(soma.v1.AddProviderRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddProviderResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAddProviderMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the providers, with the prices that were set for them. For the operator.
     * </pre>
     */
    public void listProviders(soma.v1.ListProvidersRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListProvidersResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListProvidersMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Sets a model's price at one provider, in place of the listed one. For the operator.
     * </pre>
     */
    public void setModelPrice(soma.v1.SetModelPriceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SetModelPriceResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSetModelPriceMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Removes a provider and its prices. For the operator.
     * </pre>
     */
    public void removeProvider(soma.v1.RemoveProviderRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveProviderResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRemoveProviderMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the settled model calls of one envelope, in the order in which they began.
     * </pre>
     */
    public void listModelCalls(soma.v1.ListModelCallsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListModelCallsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListModelCallsMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service GatewayService.
   * <pre>
   * The model providers that the gateway calls, and the calls that it has made. The calls themselves
   * go to `/llm/NAME/v1/…`, in the provider's own API.
   * </pre>
   */
  public static final class GatewayServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<GatewayServiceBlockingV2Stub> {
    private GatewayServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GatewayServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GatewayServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a provider. For the operator.
     * </pre>
     */
    public soma.v1.AddProviderResponse addProvider(soma.v1.AddProviderRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAddProviderMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the providers, with the prices that were set for them. For the operator.
     * </pre>
     */
    public soma.v1.ListProvidersResponse listProviders(soma.v1.ListProvidersRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListProvidersMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sets a model's price at one provider, in place of the listed one. For the operator.
     * </pre>
     */
    public soma.v1.SetModelPriceResponse setModelPrice(soma.v1.SetModelPriceRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSetModelPriceMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a provider and its prices. For the operator.
     * </pre>
     */
    public soma.v1.RemoveProviderResponse removeProvider(soma.v1.RemoveProviderRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRemoveProviderMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the settled model calls of one envelope, in the order in which they began.
     * </pre>
     */
    public soma.v1.ListModelCallsResponse listModelCalls(soma.v1.ListModelCallsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListModelCallsMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service GatewayService.
   * <pre>
   * The model providers that the gateway calls, and the calls that it has made. The calls themselves
   * go to `/llm/NAME/v1/…`, in the provider's own API.
   * </pre>
   */
  public static final class GatewayServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<GatewayServiceBlockingStub> {
    private GatewayServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GatewayServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GatewayServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a provider. For the operator.
     * </pre>
     */
    public soma.v1.AddProviderResponse addProvider(soma.v1.AddProviderRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAddProviderMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the providers, with the prices that were set for them. For the operator.
     * </pre>
     */
    public soma.v1.ListProvidersResponse listProviders(soma.v1.ListProvidersRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListProvidersMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sets a model's price at one provider, in place of the listed one. For the operator.
     * </pre>
     */
    public soma.v1.SetModelPriceResponse setModelPrice(soma.v1.SetModelPriceRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSetModelPriceMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a provider and its prices. For the operator.
     * </pre>
     */
    public soma.v1.RemoveProviderResponse removeProvider(soma.v1.RemoveProviderRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRemoveProviderMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the settled model calls of one envelope, in the order in which they began.
     * </pre>
     */
    public soma.v1.ListModelCallsResponse listModelCalls(soma.v1.ListModelCallsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListModelCallsMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service GatewayService.
   * <pre>
   * The model providers that the gateway calls, and the calls that it has made. The calls themselves
   * go to `/llm/NAME/v1/…`, in the provider's own API.
   * </pre>
   */
  public static final class GatewayServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<GatewayServiceFutureStub> {
    private GatewayServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected GatewayServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new GatewayServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a provider. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.AddProviderResponse> addProvider(
        soma.v1.AddProviderRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAddProviderMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the providers, with the prices that were set for them. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListProvidersResponse> listProviders(
        soma.v1.ListProvidersRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListProvidersMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Sets a model's price at one provider, in place of the listed one. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SetModelPriceResponse> setModelPrice(
        soma.v1.SetModelPriceRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSetModelPriceMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Removes a provider and its prices. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RemoveProviderResponse> removeProvider(
        soma.v1.RemoveProviderRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRemoveProviderMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the settled model calls of one envelope, in the order in which they began.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListModelCallsResponse> listModelCalls(
        soma.v1.ListModelCallsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListModelCallsMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_ADD_PROVIDER = 0;
  private static final int METHODID_LIST_PROVIDERS = 1;
  private static final int METHODID_SET_MODEL_PRICE = 2;
  private static final int METHODID_REMOVE_PROVIDER = 3;
  private static final int METHODID_LIST_MODEL_CALLS = 4;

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
        case METHODID_ADD_PROVIDER:
          serviceImpl.addProvider((soma.v1.AddProviderRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.AddProviderResponse>) responseObserver);
          break;
        case METHODID_LIST_PROVIDERS:
          serviceImpl.listProviders((soma.v1.ListProvidersRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListProvidersResponse>) responseObserver);
          break;
        case METHODID_SET_MODEL_PRICE:
          serviceImpl.setModelPrice((soma.v1.SetModelPriceRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SetModelPriceResponse>) responseObserver);
          break;
        case METHODID_REMOVE_PROVIDER:
          serviceImpl.removeProvider((soma.v1.RemoveProviderRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RemoveProviderResponse>) responseObserver);
          break;
        case METHODID_LIST_MODEL_CALLS:
          serviceImpl.listModelCalls((soma.v1.ListModelCallsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListModelCallsResponse>) responseObserver);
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
          getAddProviderMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.AddProviderRequest,
              soma.v1.AddProviderResponse>(
                service, METHODID_ADD_PROVIDER)))
        .addMethod(
          getListProvidersMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListProvidersRequest,
              soma.v1.ListProvidersResponse>(
                service, METHODID_LIST_PROVIDERS)))
        .addMethod(
          getSetModelPriceMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SetModelPriceRequest,
              soma.v1.SetModelPriceResponse>(
                service, METHODID_SET_MODEL_PRICE)))
        .addMethod(
          getRemoveProviderMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RemoveProviderRequest,
              soma.v1.RemoveProviderResponse>(
                service, METHODID_REMOVE_PROVIDER)))
        .addMethod(
          getListModelCallsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListModelCallsRequest,
              soma.v1.ListModelCallsResponse>(
                service, METHODID_LIST_MODEL_CALLS)))
        .build();
  }

  private static abstract class GatewayServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    GatewayServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.GatewayProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("GatewayService");
    }
  }

  private static final class GatewayServiceFileDescriptorSupplier
      extends GatewayServiceBaseDescriptorSupplier {
    GatewayServiceFileDescriptorSupplier() {}
  }

  private static final class GatewayServiceMethodDescriptorSupplier
      extends GatewayServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    GatewayServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (GatewayServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new GatewayServiceFileDescriptorSupplier())
              .addMethod(getAddProviderMethod())
              .addMethod(getListProvidersMethod())
              .addMethod(getSetModelPriceMethod())
              .addMethod(getRemoveProviderMethod())
              .addMethod(getListModelCallsMethod())
              .build();
        }
      }
    }
    return result;
  }
}
