package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
 * envelope's pushes are its sender's.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class WebhookServiceGrpc {

  private WebhookServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.WebhookService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.AddWebhookRequest,
      soma.v1.AddWebhookResponse> getAddWebhookMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "AddWebhook",
      requestType = soma.v1.AddWebhookRequest.class,
      responseType = soma.v1.AddWebhookResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.AddWebhookRequest,
      soma.v1.AddWebhookResponse> getAddWebhookMethod() {
    io.grpc.MethodDescriptor<soma.v1.AddWebhookRequest, soma.v1.AddWebhookResponse> getAddWebhookMethod;
    if ((getAddWebhookMethod = WebhookServiceGrpc.getAddWebhookMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getAddWebhookMethod = WebhookServiceGrpc.getAddWebhookMethod) == null) {
          WebhookServiceGrpc.getAddWebhookMethod = getAddWebhookMethod =
              io.grpc.MethodDescriptor.<soma.v1.AddWebhookRequest, soma.v1.AddWebhookResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "AddWebhook"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddWebhookRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddWebhookResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("AddWebhook"))
              .build();
        }
      }
    }
    return getAddWebhookMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListWebhooksRequest,
      soma.v1.ListWebhooksResponse> getListWebhooksMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListWebhooks",
      requestType = soma.v1.ListWebhooksRequest.class,
      responseType = soma.v1.ListWebhooksResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListWebhooksRequest,
      soma.v1.ListWebhooksResponse> getListWebhooksMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListWebhooksRequest, soma.v1.ListWebhooksResponse> getListWebhooksMethod;
    if ((getListWebhooksMethod = WebhookServiceGrpc.getListWebhooksMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getListWebhooksMethod = WebhookServiceGrpc.getListWebhooksMethod) == null) {
          WebhookServiceGrpc.getListWebhooksMethod = getListWebhooksMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListWebhooksRequest, soma.v1.ListWebhooksResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListWebhooks"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListWebhooksRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListWebhooksResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("ListWebhooks"))
              .build();
        }
      }
    }
    return getListWebhooksMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.TestWebhookRequest,
      soma.v1.TestWebhookResponse> getTestWebhookMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "TestWebhook",
      requestType = soma.v1.TestWebhookRequest.class,
      responseType = soma.v1.TestWebhookResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.TestWebhookRequest,
      soma.v1.TestWebhookResponse> getTestWebhookMethod() {
    io.grpc.MethodDescriptor<soma.v1.TestWebhookRequest, soma.v1.TestWebhookResponse> getTestWebhookMethod;
    if ((getTestWebhookMethod = WebhookServiceGrpc.getTestWebhookMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getTestWebhookMethod = WebhookServiceGrpc.getTestWebhookMethod) == null) {
          WebhookServiceGrpc.getTestWebhookMethod = getTestWebhookMethod =
              io.grpc.MethodDescriptor.<soma.v1.TestWebhookRequest, soma.v1.TestWebhookResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "TestWebhook"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.TestWebhookRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.TestWebhookResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("TestWebhook"))
              .build();
        }
      }
    }
    return getTestWebhookMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RemoveWebhookRequest,
      soma.v1.RemoveWebhookResponse> getRemoveWebhookMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RemoveWebhook",
      requestType = soma.v1.RemoveWebhookRequest.class,
      responseType = soma.v1.RemoveWebhookResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RemoveWebhookRequest,
      soma.v1.RemoveWebhookResponse> getRemoveWebhookMethod() {
    io.grpc.MethodDescriptor<soma.v1.RemoveWebhookRequest, soma.v1.RemoveWebhookResponse> getRemoveWebhookMethod;
    if ((getRemoveWebhookMethod = WebhookServiceGrpc.getRemoveWebhookMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getRemoveWebhookMethod = WebhookServiceGrpc.getRemoveWebhookMethod) == null) {
          WebhookServiceGrpc.getRemoveWebhookMethod = getRemoveWebhookMethod =
              io.grpc.MethodDescriptor.<soma.v1.RemoveWebhookRequest, soma.v1.RemoveWebhookResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RemoveWebhook"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveWebhookRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveWebhookResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("RemoveWebhook"))
              .build();
        }
      }
    }
    return getRemoveWebhookMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.SetPushRequest,
      soma.v1.SetPushResponse> getSetPushMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "SetPush",
      requestType = soma.v1.SetPushRequest.class,
      responseType = soma.v1.SetPushResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.SetPushRequest,
      soma.v1.SetPushResponse> getSetPushMethod() {
    io.grpc.MethodDescriptor<soma.v1.SetPushRequest, soma.v1.SetPushResponse> getSetPushMethod;
    if ((getSetPushMethod = WebhookServiceGrpc.getSetPushMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getSetPushMethod = WebhookServiceGrpc.getSetPushMethod) == null) {
          WebhookServiceGrpc.getSetPushMethod = getSetPushMethod =
              io.grpc.MethodDescriptor.<soma.v1.SetPushRequest, soma.v1.SetPushResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "SetPush"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SetPushRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.SetPushResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("SetPush"))
              .build();
        }
      }
    }
    return getSetPushMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListPushesRequest,
      soma.v1.ListPushesResponse> getListPushesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListPushes",
      requestType = soma.v1.ListPushesRequest.class,
      responseType = soma.v1.ListPushesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListPushesRequest,
      soma.v1.ListPushesResponse> getListPushesMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListPushesRequest, soma.v1.ListPushesResponse> getListPushesMethod;
    if ((getListPushesMethod = WebhookServiceGrpc.getListPushesMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getListPushesMethod = WebhookServiceGrpc.getListPushesMethod) == null) {
          WebhookServiceGrpc.getListPushesMethod = getListPushesMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListPushesRequest, soma.v1.ListPushesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListPushes"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListPushesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListPushesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("ListPushes"))
              .build();
        }
      }
    }
    return getListPushesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RemovePushRequest,
      soma.v1.RemovePushResponse> getRemovePushMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RemovePush",
      requestType = soma.v1.RemovePushRequest.class,
      responseType = soma.v1.RemovePushResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RemovePushRequest,
      soma.v1.RemovePushResponse> getRemovePushMethod() {
    io.grpc.MethodDescriptor<soma.v1.RemovePushRequest, soma.v1.RemovePushResponse> getRemovePushMethod;
    if ((getRemovePushMethod = WebhookServiceGrpc.getRemovePushMethod) == null) {
      synchronized (WebhookServiceGrpc.class) {
        if ((getRemovePushMethod = WebhookServiceGrpc.getRemovePushMethod) == null) {
          WebhookServiceGrpc.getRemovePushMethod = getRemovePushMethod =
              io.grpc.MethodDescriptor.<soma.v1.RemovePushRequest, soma.v1.RemovePushResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RemovePush"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemovePushRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemovePushResponse.getDefaultInstance()))
              .setSchemaDescriptor(new WebhookServiceMethodDescriptorSupplier("RemovePush"))
              .build();
        }
      }
    }
    return getRemovePushMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static WebhookServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<WebhookServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<WebhookServiceStub>() {
        @java.lang.Override
        public WebhookServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new WebhookServiceStub(channel, callOptions);
        }
      };
    return WebhookServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static WebhookServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<WebhookServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<WebhookServiceBlockingV2Stub>() {
        @java.lang.Override
        public WebhookServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new WebhookServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return WebhookServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static WebhookServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<WebhookServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<WebhookServiceBlockingStub>() {
        @java.lang.Override
        public WebhookServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new WebhookServiceBlockingStub(channel, callOptions);
        }
      };
    return WebhookServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static WebhookServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<WebhookServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<WebhookServiceFutureStub>() {
        @java.lang.Override
        public WebhookServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new WebhookServiceFutureStub(channel, callOptions);
        }
      };
    return WebhookServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
   * envelope's pushes are its sender's.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Adds a webhook, or changes the events of the one that has this URL.
     * </pre>
     */
    default void addWebhook(soma.v1.AddWebhookRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddWebhookResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAddWebhookMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the webhooks, with the state of their deliveries.
     * </pre>
     */
    default void listWebhooks(soma.v1.ListWebhooksRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListWebhooksResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListWebhooksMethod(), responseObserver);
    }

    /**
     * <pre>
     * Posts one message of the type `webhook.test` now, and says how the receiver answered.
     * </pre>
     */
    default void testWebhook(soma.v1.TestWebhookRequest request,
        io.grpc.stub.StreamObserver<soma.v1.TestWebhookResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getTestWebhookMethod(), responseObserver);
    }

    /**
     * <pre>
     * Removes a webhook, and drops what it has yet to deliver.
     * </pre>
     */
    default void removeWebhook(soma.v1.RemoveWebhookRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveWebhookResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRemoveWebhookMethod(), responseObserver);
    }

    /**
     * <pre>
     * Has each change of an envelope's state posted to a URL, as an A2A push notification.
     * </pre>
     */
    default void setPush(soma.v1.SetPushRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SetPushResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getSetPushMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists an envelope's pushes.
     * </pre>
     */
    default void listPushes(soma.v1.ListPushesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListPushesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListPushesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Removes a push if it is there, and drops what it has yet to deliver.
     * </pre>
     */
    default void removePush(soma.v1.RemovePushRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemovePushResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRemovePushMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service WebhookService.
   * <pre>
   * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
   * envelope's pushes are its sender's.
   * </pre>
   */
  public static abstract class WebhookServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return WebhookServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service WebhookService.
   * <pre>
   * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
   * envelope's pushes are its sender's.
   * </pre>
   */
  public static final class WebhookServiceStub
      extends io.grpc.stub.AbstractAsyncStub<WebhookServiceStub> {
    private WebhookServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected WebhookServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new WebhookServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a webhook, or changes the events of the one that has this URL.
     * </pre>
     */
    public void addWebhook(soma.v1.AddWebhookRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddWebhookResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAddWebhookMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the webhooks, with the state of their deliveries.
     * </pre>
     */
    public void listWebhooks(soma.v1.ListWebhooksRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListWebhooksResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListWebhooksMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Posts one message of the type `webhook.test` now, and says how the receiver answered.
     * </pre>
     */
    public void testWebhook(soma.v1.TestWebhookRequest request,
        io.grpc.stub.StreamObserver<soma.v1.TestWebhookResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getTestWebhookMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Removes a webhook, and drops what it has yet to deliver.
     * </pre>
     */
    public void removeWebhook(soma.v1.RemoveWebhookRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveWebhookResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRemoveWebhookMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Has each change of an envelope's state posted to a URL, as an A2A push notification.
     * </pre>
     */
    public void setPush(soma.v1.SetPushRequest request,
        io.grpc.stub.StreamObserver<soma.v1.SetPushResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getSetPushMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists an envelope's pushes.
     * </pre>
     */
    public void listPushes(soma.v1.ListPushesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListPushesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListPushesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Removes a push if it is there, and drops what it has yet to deliver.
     * </pre>
     */
    public void removePush(soma.v1.RemovePushRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemovePushResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRemovePushMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service WebhookService.
   * <pre>
   * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
   * envelope's pushes are its sender's.
   * </pre>
   */
  public static final class WebhookServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<WebhookServiceBlockingV2Stub> {
    private WebhookServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected WebhookServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new WebhookServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a webhook, or changes the events of the one that has this URL.
     * </pre>
     */
    public soma.v1.AddWebhookResponse addWebhook(soma.v1.AddWebhookRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAddWebhookMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the webhooks, with the state of their deliveries.
     * </pre>
     */
    public soma.v1.ListWebhooksResponse listWebhooks(soma.v1.ListWebhooksRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListWebhooksMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Posts one message of the type `webhook.test` now, and says how the receiver answered.
     * </pre>
     */
    public soma.v1.TestWebhookResponse testWebhook(soma.v1.TestWebhookRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getTestWebhookMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a webhook, and drops what it has yet to deliver.
     * </pre>
     */
    public soma.v1.RemoveWebhookResponse removeWebhook(soma.v1.RemoveWebhookRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRemoveWebhookMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Has each change of an envelope's state posted to a URL, as an A2A push notification.
     * </pre>
     */
    public soma.v1.SetPushResponse setPush(soma.v1.SetPushRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getSetPushMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists an envelope's pushes.
     * </pre>
     */
    public soma.v1.ListPushesResponse listPushes(soma.v1.ListPushesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListPushesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a push if it is there, and drops what it has yet to deliver.
     * </pre>
     */
    public soma.v1.RemovePushResponse removePush(soma.v1.RemovePushRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRemovePushMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service WebhookService.
   * <pre>
   * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
   * envelope's pushes are its sender's.
   * </pre>
   */
  public static final class WebhookServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<WebhookServiceBlockingStub> {
    private WebhookServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected WebhookServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new WebhookServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a webhook, or changes the events of the one that has this URL.
     * </pre>
     */
    public soma.v1.AddWebhookResponse addWebhook(soma.v1.AddWebhookRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAddWebhookMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the webhooks, with the state of their deliveries.
     * </pre>
     */
    public soma.v1.ListWebhooksResponse listWebhooks(soma.v1.ListWebhooksRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListWebhooksMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Posts one message of the type `webhook.test` now, and says how the receiver answered.
     * </pre>
     */
    public soma.v1.TestWebhookResponse testWebhook(soma.v1.TestWebhookRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getTestWebhookMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a webhook, and drops what it has yet to deliver.
     * </pre>
     */
    public soma.v1.RemoveWebhookResponse removeWebhook(soma.v1.RemoveWebhookRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRemoveWebhookMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Has each change of an envelope's state posted to a URL, as an A2A push notification.
     * </pre>
     */
    public soma.v1.SetPushResponse setPush(soma.v1.SetPushRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getSetPushMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists an envelope's pushes.
     * </pre>
     */
    public soma.v1.ListPushesResponse listPushes(soma.v1.ListPushesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListPushesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a push if it is there, and drops what it has yet to deliver.
     * </pre>
     */
    public soma.v1.RemovePushResponse removePush(soma.v1.RemovePushRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRemovePushMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service WebhookService.
   * <pre>
   * HTTP messages that the hub posts when something happens. Webhooks are the operator's, and an
   * envelope's pushes are its sender's.
   * </pre>
   */
  public static final class WebhookServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<WebhookServiceFutureStub> {
    private WebhookServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected WebhookServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new WebhookServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a webhook, or changes the events of the one that has this URL.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.AddWebhookResponse> addWebhook(
        soma.v1.AddWebhookRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAddWebhookMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the webhooks, with the state of their deliveries.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListWebhooksResponse> listWebhooks(
        soma.v1.ListWebhooksRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListWebhooksMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Posts one message of the type `webhook.test` now, and says how the receiver answered.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.TestWebhookResponse> testWebhook(
        soma.v1.TestWebhookRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getTestWebhookMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Removes a webhook, and drops what it has yet to deliver.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RemoveWebhookResponse> removeWebhook(
        soma.v1.RemoveWebhookRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRemoveWebhookMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Has each change of an envelope's state posted to a URL, as an A2A push notification.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.SetPushResponse> setPush(
        soma.v1.SetPushRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getSetPushMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists an envelope's pushes.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListPushesResponse> listPushes(
        soma.v1.ListPushesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListPushesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Removes a push if it is there, and drops what it has yet to deliver.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RemovePushResponse> removePush(
        soma.v1.RemovePushRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRemovePushMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_ADD_WEBHOOK = 0;
  private static final int METHODID_LIST_WEBHOOKS = 1;
  private static final int METHODID_TEST_WEBHOOK = 2;
  private static final int METHODID_REMOVE_WEBHOOK = 3;
  private static final int METHODID_SET_PUSH = 4;
  private static final int METHODID_LIST_PUSHES = 5;
  private static final int METHODID_REMOVE_PUSH = 6;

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
        case METHODID_ADD_WEBHOOK:
          serviceImpl.addWebhook((soma.v1.AddWebhookRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.AddWebhookResponse>) responseObserver);
          break;
        case METHODID_LIST_WEBHOOKS:
          serviceImpl.listWebhooks((soma.v1.ListWebhooksRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListWebhooksResponse>) responseObserver);
          break;
        case METHODID_TEST_WEBHOOK:
          serviceImpl.testWebhook((soma.v1.TestWebhookRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.TestWebhookResponse>) responseObserver);
          break;
        case METHODID_REMOVE_WEBHOOK:
          serviceImpl.removeWebhook((soma.v1.RemoveWebhookRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RemoveWebhookResponse>) responseObserver);
          break;
        case METHODID_SET_PUSH:
          serviceImpl.setPush((soma.v1.SetPushRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.SetPushResponse>) responseObserver);
          break;
        case METHODID_LIST_PUSHES:
          serviceImpl.listPushes((soma.v1.ListPushesRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListPushesResponse>) responseObserver);
          break;
        case METHODID_REMOVE_PUSH:
          serviceImpl.removePush((soma.v1.RemovePushRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RemovePushResponse>) responseObserver);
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
          getAddWebhookMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.AddWebhookRequest,
              soma.v1.AddWebhookResponse>(
                service, METHODID_ADD_WEBHOOK)))
        .addMethod(
          getListWebhooksMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListWebhooksRequest,
              soma.v1.ListWebhooksResponse>(
                service, METHODID_LIST_WEBHOOKS)))
        .addMethod(
          getTestWebhookMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.TestWebhookRequest,
              soma.v1.TestWebhookResponse>(
                service, METHODID_TEST_WEBHOOK)))
        .addMethod(
          getRemoveWebhookMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RemoveWebhookRequest,
              soma.v1.RemoveWebhookResponse>(
                service, METHODID_REMOVE_WEBHOOK)))
        .addMethod(
          getSetPushMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.SetPushRequest,
              soma.v1.SetPushResponse>(
                service, METHODID_SET_PUSH)))
        .addMethod(
          getListPushesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListPushesRequest,
              soma.v1.ListPushesResponse>(
                service, METHODID_LIST_PUSHES)))
        .addMethod(
          getRemovePushMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RemovePushRequest,
              soma.v1.RemovePushResponse>(
                service, METHODID_REMOVE_PUSH)))
        .build();
  }

  private static abstract class WebhookServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    WebhookServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.WebhooksProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("WebhookService");
    }
  }

  private static final class WebhookServiceFileDescriptorSupplier
      extends WebhookServiceBaseDescriptorSupplier {
    WebhookServiceFileDescriptorSupplier() {}
  }

  private static final class WebhookServiceMethodDescriptorSupplier
      extends WebhookServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    WebhookServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (WebhookServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new WebhookServiceFileDescriptorSupplier())
              .addMethod(getAddWebhookMethod())
              .addMethod(getListWebhooksMethod())
              .addMethod(getTestWebhookMethod())
              .addMethod(getRemoveWebhookMethod())
              .addMethod(getSetPushMethod())
              .addMethod(getListPushesMethod())
              .addMethod(getRemovePushMethod())
              .build();
        }
      }
    }
    return result;
  }
}
