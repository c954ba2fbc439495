package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Work that the hub sends by itself, at set times.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class ScheduleServiceGrpc {

  private ScheduleServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.ScheduleService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.AddScheduleRequest,
      soma.v1.AddScheduleResponse> getAddScheduleMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "AddSchedule",
      requestType = soma.v1.AddScheduleRequest.class,
      responseType = soma.v1.AddScheduleResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.AddScheduleRequest,
      soma.v1.AddScheduleResponse> getAddScheduleMethod() {
    io.grpc.MethodDescriptor<soma.v1.AddScheduleRequest, soma.v1.AddScheduleResponse> getAddScheduleMethod;
    if ((getAddScheduleMethod = ScheduleServiceGrpc.getAddScheduleMethod) == null) {
      synchronized (ScheduleServiceGrpc.class) {
        if ((getAddScheduleMethod = ScheduleServiceGrpc.getAddScheduleMethod) == null) {
          ScheduleServiceGrpc.getAddScheduleMethod = getAddScheduleMethod =
              io.grpc.MethodDescriptor.<soma.v1.AddScheduleRequest, soma.v1.AddScheduleResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "AddSchedule"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddScheduleRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.AddScheduleResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScheduleServiceMethodDescriptorSupplier("AddSchedule"))
              .build();
        }
      }
    }
    return getAddScheduleMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListSchedulesRequest,
      soma.v1.ListSchedulesResponse> getListSchedulesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListSchedules",
      requestType = soma.v1.ListSchedulesRequest.class,
      responseType = soma.v1.ListSchedulesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListSchedulesRequest,
      soma.v1.ListSchedulesResponse> getListSchedulesMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListSchedulesRequest, soma.v1.ListSchedulesResponse> getListSchedulesMethod;
    if ((getListSchedulesMethod = ScheduleServiceGrpc.getListSchedulesMethod) == null) {
      synchronized (ScheduleServiceGrpc.class) {
        if ((getListSchedulesMethod = ScheduleServiceGrpc.getListSchedulesMethod) == null) {
          ScheduleServiceGrpc.getListSchedulesMethod = getListSchedulesMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListSchedulesRequest, soma.v1.ListSchedulesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListSchedules"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListSchedulesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListSchedulesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScheduleServiceMethodDescriptorSupplier("ListSchedules"))
              .build();
        }
      }
    }
    return getListSchedulesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.PauseScheduleRequest,
      soma.v1.PauseScheduleResponse> getPauseScheduleMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "PauseSchedule",
      requestType = soma.v1.PauseScheduleRequest.class,
      responseType = soma.v1.PauseScheduleResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.PauseScheduleRequest,
      soma.v1.PauseScheduleResponse> getPauseScheduleMethod() {
    io.grpc.MethodDescriptor<soma.v1.PauseScheduleRequest, soma.v1.PauseScheduleResponse> getPauseScheduleMethod;
    if ((getPauseScheduleMethod = ScheduleServiceGrpc.getPauseScheduleMethod) == null) {
      synchronized (ScheduleServiceGrpc.class) {
        if ((getPauseScheduleMethod = ScheduleServiceGrpc.getPauseScheduleMethod) == null) {
          ScheduleServiceGrpc.getPauseScheduleMethod = getPauseScheduleMethod =
              io.grpc.MethodDescriptor.<soma.v1.PauseScheduleRequest, soma.v1.PauseScheduleResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "PauseSchedule"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PauseScheduleRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PauseScheduleResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScheduleServiceMethodDescriptorSupplier("PauseSchedule"))
              .build();
        }
      }
    }
    return getPauseScheduleMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ResumeScheduleRequest,
      soma.v1.ResumeScheduleResponse> getResumeScheduleMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ResumeSchedule",
      requestType = soma.v1.ResumeScheduleRequest.class,
      responseType = soma.v1.ResumeScheduleResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ResumeScheduleRequest,
      soma.v1.ResumeScheduleResponse> getResumeScheduleMethod() {
    io.grpc.MethodDescriptor<soma.v1.ResumeScheduleRequest, soma.v1.ResumeScheduleResponse> getResumeScheduleMethod;
    if ((getResumeScheduleMethod = ScheduleServiceGrpc.getResumeScheduleMethod) == null) {
      synchronized (ScheduleServiceGrpc.class) {
        if ((getResumeScheduleMethod = ScheduleServiceGrpc.getResumeScheduleMethod) == null) {
          ScheduleServiceGrpc.getResumeScheduleMethod = getResumeScheduleMethod =
              io.grpc.MethodDescriptor.<soma.v1.ResumeScheduleRequest, soma.v1.ResumeScheduleResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ResumeSchedule"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ResumeScheduleRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ResumeScheduleResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScheduleServiceMethodDescriptorSupplier("ResumeSchedule"))
              .build();
        }
      }
    }
    return getResumeScheduleMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RunScheduleRequest,
      soma.v1.RunScheduleResponse> getRunScheduleMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RunSchedule",
      requestType = soma.v1.RunScheduleRequest.class,
      responseType = soma.v1.RunScheduleResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RunScheduleRequest,
      soma.v1.RunScheduleResponse> getRunScheduleMethod() {
    io.grpc.MethodDescriptor<soma.v1.RunScheduleRequest, soma.v1.RunScheduleResponse> getRunScheduleMethod;
    if ((getRunScheduleMethod = ScheduleServiceGrpc.getRunScheduleMethod) == null) {
      synchronized (ScheduleServiceGrpc.class) {
        if ((getRunScheduleMethod = ScheduleServiceGrpc.getRunScheduleMethod) == null) {
          ScheduleServiceGrpc.getRunScheduleMethod = getRunScheduleMethod =
              io.grpc.MethodDescriptor.<soma.v1.RunScheduleRequest, soma.v1.RunScheduleResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RunSchedule"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RunScheduleRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RunScheduleResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScheduleServiceMethodDescriptorSupplier("RunSchedule"))
              .build();
        }
      }
    }
    return getRunScheduleMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RemoveScheduleRequest,
      soma.v1.RemoveScheduleResponse> getRemoveScheduleMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "RemoveSchedule",
      requestType = soma.v1.RemoveScheduleRequest.class,
      responseType = soma.v1.RemoveScheduleResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RemoveScheduleRequest,
      soma.v1.RemoveScheduleResponse> getRemoveScheduleMethod() {
    io.grpc.MethodDescriptor<soma.v1.RemoveScheduleRequest, soma.v1.RemoveScheduleResponse> getRemoveScheduleMethod;
    if ((getRemoveScheduleMethod = ScheduleServiceGrpc.getRemoveScheduleMethod) == null) {
      synchronized (ScheduleServiceGrpc.class) {
        if ((getRemoveScheduleMethod = ScheduleServiceGrpc.getRemoveScheduleMethod) == null) {
          ScheduleServiceGrpc.getRemoveScheduleMethod = getRemoveScheduleMethod =
              io.grpc.MethodDescriptor.<soma.v1.RemoveScheduleRequest, soma.v1.RemoveScheduleResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "RemoveSchedule"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveScheduleRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RemoveScheduleResponse.getDefaultInstance()))
              .setSchemaDescriptor(new ScheduleServiceMethodDescriptorSupplier("RemoveSchedule"))
              .build();
        }
      }
    }
    return getRemoveScheduleMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static ScheduleServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceStub>() {
        @java.lang.Override
        public ScheduleServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScheduleServiceStub(channel, callOptions);
        }
      };
    return ScheduleServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static ScheduleServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceBlockingV2Stub>() {
        @java.lang.Override
        public ScheduleServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScheduleServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return ScheduleServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static ScheduleServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceBlockingStub>() {
        @java.lang.Override
        public ScheduleServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScheduleServiceBlockingStub(channel, callOptions);
        }
      };
    return ScheduleServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static ScheduleServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<ScheduleServiceFutureStub>() {
        @java.lang.Override
        public ScheduleServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new ScheduleServiceFutureStub(channel, callOptions);
        }
      };
    return ScheduleServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Work that the hub sends by itself, at set times.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Adds a schedule, or replaces the one of that name. For whoever may send its envelope.
     * </pre>
     */
    default void addSchedule(soma.v1.AddScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddScheduleResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getAddScheduleMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the schedules that the caller may change, with their next times and last outcomes.
     * </pre>
     */
    default void listSchedules(soma.v1.ListSchedulesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListSchedulesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListSchedulesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Stops a schedule's ticks until it is resumed.
     * </pre>
     */
    default void pauseSchedule(soma.v1.PauseScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.PauseScheduleResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getPauseScheduleMethod(), responseObserver);
    }

    /**
     * <pre>
     * Starts a paused schedule again, from its next tick.
     * </pre>
     */
    default void resumeSchedule(soma.v1.ResumeScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ResumeScheduleResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getResumeScheduleMethod(), responseObserver);
    }

    /**
     * <pre>
     * Sends a schedule's envelope now, even if it is paused. Its ticks stay as they are.
     * </pre>
     */
    default void runSchedule(soma.v1.RunScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RunScheduleResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRunScheduleMethod(), responseObserver);
    }

    /**
     * <pre>
     * Removes a schedule. What it has sent goes on.
     * </pre>
     */
    default void removeSchedule(soma.v1.RemoveScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveScheduleResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRemoveScheduleMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service ScheduleService.
   * <pre>
   * Work that the hub sends by itself, at set times.
   * </pre>
   */
  public static abstract class ScheduleServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return ScheduleServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service ScheduleService.
   * <pre>
   * Work that the hub sends by itself, at set times.
   * </pre>
   */
  public static final class ScheduleServiceStub
      extends io.grpc.stub.AbstractAsyncStub<ScheduleServiceStub> {
    private ScheduleServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScheduleServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScheduleServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a schedule, or replaces the one of that name. For whoever may send its envelope.
     * </pre>
     */
    public void addSchedule(soma.v1.AddScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.AddScheduleResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getAddScheduleMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the schedules that the caller may change, with their next times and last outcomes.
     * </pre>
     */
    public void listSchedules(soma.v1.ListSchedulesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListSchedulesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListSchedulesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Stops a schedule's ticks until it is resumed.
     * </pre>
     */
    public void pauseSchedule(soma.v1.PauseScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.PauseScheduleResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getPauseScheduleMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Starts a paused schedule again, from its next tick.
     * </pre>
     */
    public void resumeSchedule(soma.v1.ResumeScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ResumeScheduleResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getResumeScheduleMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Sends a schedule's envelope now, even if it is paused. Its ticks stay as they are.
     * </pre>
     */
    public void runSchedule(soma.v1.RunScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RunScheduleResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRunScheduleMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Removes a schedule. What it has sent goes on.
     * </pre>
     */
    public void removeSchedule(soma.v1.RemoveScheduleRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RemoveScheduleResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRemoveScheduleMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service ScheduleService.
   * <pre>
   * Work that the hub sends by itself, at set times.
   * </pre>
   */
  public static final class ScheduleServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<ScheduleServiceBlockingV2Stub> {
    private ScheduleServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScheduleServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScheduleServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a schedule, or replaces the one of that name. For whoever may send its envelope.
     * </pre>
     */
    public soma.v1.AddScheduleResponse addSchedule(soma.v1.AddScheduleRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getAddScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the schedules that the caller may change, with their next times and last outcomes.
     * </pre>
     */
    public soma.v1.ListSchedulesResponse listSchedules(soma.v1.ListSchedulesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListSchedulesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Stops a schedule's ticks until it is resumed.
     * </pre>
     */
    public soma.v1.PauseScheduleResponse pauseSchedule(soma.v1.PauseScheduleRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getPauseScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Starts a paused schedule again, from its next tick.
     * </pre>
     */
    public soma.v1.ResumeScheduleResponse resumeSchedule(soma.v1.ResumeScheduleRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getResumeScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sends a schedule's envelope now, even if it is paused. Its ticks stay as they are.
     * </pre>
     */
    public soma.v1.RunScheduleResponse runSchedule(soma.v1.RunScheduleRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRunScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a schedule. What it has sent goes on.
     * </pre>
     */
    public soma.v1.RemoveScheduleResponse removeSchedule(soma.v1.RemoveScheduleRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRemoveScheduleMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service ScheduleService.
   * <pre>
   * Work that the hub sends by itself, at set times.
   * </pre>
   */
  public static final class ScheduleServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<ScheduleServiceBlockingStub> {
    private ScheduleServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScheduleServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScheduleServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a schedule, or replaces the one of that name. For whoever may send its envelope.
     * </pre>
     */
    public soma.v1.AddScheduleResponse addSchedule(soma.v1.AddScheduleRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getAddScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the schedules that the caller may change, with their next times and last outcomes.
     * </pre>
     */
    public soma.v1.ListSchedulesResponse listSchedules(soma.v1.ListSchedulesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListSchedulesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Stops a schedule's ticks until it is resumed.
     * </pre>
     */
    public soma.v1.PauseScheduleResponse pauseSchedule(soma.v1.PauseScheduleRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getPauseScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Starts a paused schedule again, from its next tick.
     * </pre>
     */
    public soma.v1.ResumeScheduleResponse resumeSchedule(soma.v1.ResumeScheduleRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getResumeScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Sends a schedule's envelope now, even if it is paused. Its ticks stay as they are.
     * </pre>
     */
    public soma.v1.RunScheduleResponse runSchedule(soma.v1.RunScheduleRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRunScheduleMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Removes a schedule. What it has sent goes on.
     * </pre>
     */
    public soma.v1.RemoveScheduleResponse removeSchedule(soma.v1.RemoveScheduleRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRemoveScheduleMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service ScheduleService.
   * <pre>
   * Work that the hub sends by itself, at set times.
   * </pre>
   */
  public static final class ScheduleServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<ScheduleServiceFutureStub> {
    private ScheduleServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected ScheduleServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new ScheduleServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Adds a schedule, or replaces the one of that name. For whoever may send its envelope.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.AddScheduleResponse> addSchedule(
        soma.v1.AddScheduleRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getAddScheduleMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the schedules that the caller may change, with their next times and last outcomes.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListSchedulesResponse> listSchedules(
        soma.v1.ListSchedulesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListSchedulesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Stops a schedule's ticks until it is resumed.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.PauseScheduleResponse> pauseSchedule(
        soma.v1.PauseScheduleRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getPauseScheduleMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Starts a paused schedule again, from its next tick.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ResumeScheduleResponse> resumeSchedule(
        soma.v1.ResumeScheduleRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getResumeScheduleMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Sends a schedule's envelope now, even if it is paused. Its ticks stay as they are.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RunScheduleResponse> runSchedule(
        soma.v1.RunScheduleRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRunScheduleMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Removes a schedule. What it has sent goes on.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RemoveScheduleResponse> removeSchedule(
        soma.v1.RemoveScheduleRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRemoveScheduleMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_ADD_SCHEDULE = 0;
  private static final int METHODID_LIST_SCHEDULES = 1;
  private static final int METHODID_PAUSE_SCHEDULE = 2;
  private static final int METHODID_RESUME_SCHEDULE = 3;
  private static final int METHODID_RUN_SCHEDULE = 4;
  private static final int METHODID_REMOVE_SCHEDULE = 5;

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
        case METHODID_ADD_SCHEDULE:
          serviceImpl.addSchedule((soma.v1.AddScheduleRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.AddScheduleResponse>) responseObserver);
          break;
        case METHODID_LIST_SCHEDULES:
          serviceImpl.listSchedules((soma.v1.ListSchedulesRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListSchedulesResponse>) responseObserver);
          break;
        case METHODID_PAUSE_SCHEDULE:
          serviceImpl.pauseSchedule((soma.v1.PauseScheduleRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.PauseScheduleResponse>) responseObserver);
          break;
        case METHODID_RESUME_SCHEDULE:
          serviceImpl.resumeSchedule((soma.v1.ResumeScheduleRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ResumeScheduleResponse>) responseObserver);
          break;
        case METHODID_RUN_SCHEDULE:
          serviceImpl.runSchedule((soma.v1.RunScheduleRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RunScheduleResponse>) responseObserver);
          break;
        case METHODID_REMOVE_SCHEDULE:
          serviceImpl.removeSchedule((soma.v1.RemoveScheduleRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RemoveScheduleResponse>) responseObserver);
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
          getAddScheduleMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.AddScheduleRequest,
              soma.v1.AddScheduleResponse>(
                service, METHODID_ADD_SCHEDULE)))
        .addMethod(
          getListSchedulesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListSchedulesRequest,
              soma.v1.ListSchedulesResponse>(
                service, METHODID_LIST_SCHEDULES)))
        .addMethod(
          getPauseScheduleMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.PauseScheduleRequest,
              soma.v1.PauseScheduleResponse>(
                service, METHODID_PAUSE_SCHEDULE)))
        .addMethod(
          getResumeScheduleMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ResumeScheduleRequest,
              soma.v1.ResumeScheduleResponse>(
                service, METHODID_RESUME_SCHEDULE)))
        .addMethod(
          getRunScheduleMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RunScheduleRequest,
              soma.v1.RunScheduleResponse>(
                service, METHODID_RUN_SCHEDULE)))
        .addMethod(
          getRemoveScheduleMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RemoveScheduleRequest,
              soma.v1.RemoveScheduleResponse>(
                service, METHODID_REMOVE_SCHEDULE)))
        .build();
  }

  private static abstract class ScheduleServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    ScheduleServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.SchedulesProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("ScheduleService");
    }
  }

  private static final class ScheduleServiceFileDescriptorSupplier
      extends ScheduleServiceBaseDescriptorSupplier {
    ScheduleServiceFileDescriptorSupplier() {}
  }

  private static final class ScheduleServiceMethodDescriptorSupplier
      extends ScheduleServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    ScheduleServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (ScheduleServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new ScheduleServiceFileDescriptorSupplier())
              .addMethod(getAddScheduleMethod())
              .addMethod(getListSchedulesMethod())
              .addMethod(getPauseScheduleMethod())
              .addMethod(getResumeScheduleMethod())
              .addMethod(getRunScheduleMethod())
              .addMethod(getRemoveScheduleMethod())
              .build();
        }
      }
    }
    return result;
  }
}
