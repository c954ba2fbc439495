package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Knows who the agents are, what they can do, and how they have behaved.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class RegistryServiceGrpc {

  private RegistryServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.RegistryService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.CreateNonceRequest,
      soma.v1.CreateNonceResponse> getCreateNonceMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "CreateNonce",
      requestType = soma.v1.CreateNonceRequest.class,
      responseType = soma.v1.CreateNonceResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.CreateNonceRequest,
      soma.v1.CreateNonceResponse> getCreateNonceMethod() {
    io.grpc.MethodDescriptor<soma.v1.CreateNonceRequest, soma.v1.CreateNonceResponse> getCreateNonceMethod;
    if ((getCreateNonceMethod = RegistryServiceGrpc.getCreateNonceMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getCreateNonceMethod = RegistryServiceGrpc.getCreateNonceMethod) == null) {
          RegistryServiceGrpc.getCreateNonceMethod = getCreateNonceMethod =
              io.grpc.MethodDescriptor.<soma.v1.CreateNonceRequest, soma.v1.CreateNonceResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "CreateNonce"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CreateNonceRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CreateNonceResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("CreateNonce"))
              .build();
        }
      }
    }
    return getCreateNonceMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RegisterRequest,
      soma.v1.RegisterResponse> getRegisterMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Register",
      requestType = soma.v1.RegisterRequest.class,
      responseType = soma.v1.RegisterResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RegisterRequest,
      soma.v1.RegisterResponse> getRegisterMethod() {
    io.grpc.MethodDescriptor<soma.v1.RegisterRequest, soma.v1.RegisterResponse> getRegisterMethod;
    if ((getRegisterMethod = RegistryServiceGrpc.getRegisterMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getRegisterMethod = RegistryServiceGrpc.getRegisterMethod) == null) {
          RegistryServiceGrpc.getRegisterMethod = getRegisterMethod =
              io.grpc.MethodDescriptor.<soma.v1.RegisterRequest, soma.v1.RegisterResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Register"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RegisterRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RegisterResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("Register"))
              .build();
        }
      }
    }
    return getRegisterMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.CreateTokenRequest,
      soma.v1.CreateTokenResponse> getCreateTokenMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "CreateToken",
      requestType = soma.v1.CreateTokenRequest.class,
      responseType = soma.v1.CreateTokenResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.CreateTokenRequest,
      soma.v1.CreateTokenResponse> getCreateTokenMethod() {
    io.grpc.MethodDescriptor<soma.v1.CreateTokenRequest, soma.v1.CreateTokenResponse> getCreateTokenMethod;
    if ((getCreateTokenMethod = RegistryServiceGrpc.getCreateTokenMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getCreateTokenMethod = RegistryServiceGrpc.getCreateTokenMethod) == null) {
          RegistryServiceGrpc.getCreateTokenMethod = getCreateTokenMethod =
              io.grpc.MethodDescriptor.<soma.v1.CreateTokenRequest, soma.v1.CreateTokenResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "CreateToken"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CreateTokenRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.CreateTokenResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("CreateToken"))
              .build();
        }
      }
    }
    return getCreateTokenMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.UpdateAgentRequest,
      soma.v1.UpdateAgentResponse> getUpdateAgentMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "UpdateAgent",
      requestType = soma.v1.UpdateAgentRequest.class,
      responseType = soma.v1.UpdateAgentResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.UpdateAgentRequest,
      soma.v1.UpdateAgentResponse> getUpdateAgentMethod() {
    io.grpc.MethodDescriptor<soma.v1.UpdateAgentRequest, soma.v1.UpdateAgentResponse> getUpdateAgentMethod;
    if ((getUpdateAgentMethod = RegistryServiceGrpc.getUpdateAgentMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getUpdateAgentMethod = RegistryServiceGrpc.getUpdateAgentMethod) == null) {
          RegistryServiceGrpc.getUpdateAgentMethod = getUpdateAgentMethod =
              io.grpc.MethodDescriptor.<soma.v1.UpdateAgentRequest, soma.v1.UpdateAgentResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "UpdateAgent"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.UpdateAgentRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.UpdateAgentResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("UpdateAgent"))
              .build();
        }
      }
    }
    return getUpdateAgentMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RevokeRequest,
      soma.v1.RevokeResponse> getRevokeMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Revoke",
      requestType = soma.v1.RevokeRequest.class,
      responseType = soma.v1.RevokeResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RevokeRequest,
      soma.v1.RevokeResponse> getRevokeMethod() {
    io.grpc.MethodDescriptor<soma.v1.RevokeRequest, soma.v1.RevokeResponse> getRevokeMethod;
    if ((getRevokeMethod = RegistryServiceGrpc.getRevokeMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getRevokeMethod = RegistryServiceGrpc.getRevokeMethod) == null) {
          RegistryServiceGrpc.getRevokeMethod = getRevokeMethod =
              io.grpc.MethodDescriptor.<soma.v1.RevokeRequest, soma.v1.RevokeResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Revoke"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RevokeRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RevokeResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("Revoke"))
              .build();
        }
      }
    }
    return getRevokeMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListAgentsRequest,
      soma.v1.ListAgentsResponse> getListAgentsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListAgents",
      requestType = soma.v1.ListAgentsRequest.class,
      responseType = soma.v1.ListAgentsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListAgentsRequest,
      soma.v1.ListAgentsResponse> getListAgentsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListAgentsRequest, soma.v1.ListAgentsResponse> getListAgentsMethod;
    if ((getListAgentsMethod = RegistryServiceGrpc.getListAgentsMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getListAgentsMethod = RegistryServiceGrpc.getListAgentsMethod) == null) {
          RegistryServiceGrpc.getListAgentsMethod = getListAgentsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListAgentsRequest, soma.v1.ListAgentsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListAgents"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListAgentsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListAgentsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("ListAgents"))
              .build();
        }
      }
    }
    return getListAgentsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ImportAgentsRequest,
      soma.v1.ImportAgentsResponse> getImportAgentsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ImportAgents",
      requestType = soma.v1.ImportAgentsRequest.class,
      responseType = soma.v1.ImportAgentsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ImportAgentsRequest,
      soma.v1.ImportAgentsResponse> getImportAgentsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ImportAgentsRequest, soma.v1.ImportAgentsResponse> getImportAgentsMethod;
    if ((getImportAgentsMethod = RegistryServiceGrpc.getImportAgentsMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getImportAgentsMethod = RegistryServiceGrpc.getImportAgentsMethod) == null) {
          RegistryServiceGrpc.getImportAgentsMethod = getImportAgentsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ImportAgentsRequest, soma.v1.ImportAgentsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ImportAgents"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ImportAgentsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ImportAgentsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("ImportAgents"))
              .build();
        }
      }
    }
    return getImportAgentsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ReputationRequest,
      soma.v1.ReputationResponse> getReputationMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Reputation",
      requestType = soma.v1.ReputationRequest.class,
      responseType = soma.v1.ReputationResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ReputationRequest,
      soma.v1.ReputationResponse> getReputationMethod() {
    io.grpc.MethodDescriptor<soma.v1.ReputationRequest, soma.v1.ReputationResponse> getReputationMethod;
    if ((getReputationMethod = RegistryServiceGrpc.getReputationMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getReputationMethod = RegistryServiceGrpc.getReputationMethod) == null) {
          RegistryServiceGrpc.getReputationMethod = getReputationMethod =
              io.grpc.MethodDescriptor.<soma.v1.ReputationRequest, soma.v1.ReputationResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Reputation"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ReputationRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ReputationResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("Reputation"))
              .build();
        }
      }
    }
    return getReputationMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListEvidenceRequest,
      soma.v1.ListEvidenceResponse> getListEvidenceMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListEvidence",
      requestType = soma.v1.ListEvidenceRequest.class,
      responseType = soma.v1.ListEvidenceResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListEvidenceRequest,
      soma.v1.ListEvidenceResponse> getListEvidenceMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListEvidenceRequest, soma.v1.ListEvidenceResponse> getListEvidenceMethod;
    if ((getListEvidenceMethod = RegistryServiceGrpc.getListEvidenceMethod) == null) {
      synchronized (RegistryServiceGrpc.class) {
        if ((getListEvidenceMethod = RegistryServiceGrpc.getListEvidenceMethod) == null) {
          RegistryServiceGrpc.getListEvidenceMethod = getListEvidenceMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListEvidenceRequest, soma.v1.ListEvidenceResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListEvidence"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListEvidenceRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListEvidenceResponse.getDefaultInstance()))
              .setSchemaDescriptor(new RegistryServiceMethodDescriptorSupplier("ListEvidence"))
              .build();
        }
      }
    }
    return getListEvidenceMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static RegistryServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RegistryServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RegistryServiceStub>() {
        @java.lang.Override
        public RegistryServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RegistryServiceStub(channel, callOptions);
        }
      };
    return RegistryServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static RegistryServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RegistryServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RegistryServiceBlockingV2Stub>() {
        @java.lang.Override
        public RegistryServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RegistryServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return RegistryServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static RegistryServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RegistryServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RegistryServiceBlockingStub>() {
        @java.lang.Override
        public RegistryServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RegistryServiceBlockingStub(channel, callOptions);
        }
      };
    return RegistryServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static RegistryServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<RegistryServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<RegistryServiceFutureStub>() {
        @java.lang.Override
        public RegistryServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new RegistryServiceFutureStub(channel, callOptions);
        }
      };
    return RegistryServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Knows who the agents are, what they can do, and how they have behaved.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Gives a nonce with which to prove a key, once, within five minutes.
     * </pre>
     */
    default void createNonce(soma.v1.CreateNonceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CreateNonceResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getCreateNonceMethod(), responseObserver);
    }

    /**
     * <pre>
     * Binds a name to a key, or to a new key. From then on only that agent can act under the name.
     * </pre>
     */
    default void register(soma.v1.RegisterRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RegisterResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRegisterMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives a bearer token that acts as one agent: for a proof of its key, or to the operator.
     * </pre>
     */
    default void createToken(soma.v1.CreateTokenRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CreateTokenResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getCreateTokenMethod(), responseObserver);
    }

    /**
     * <pre>
     * Changes what an agent offers.
     * </pre>
     */
    default void updateAgent(soma.v1.UpdateAgentRequest request,
        io.grpc.stub.StreamObserver<soma.v1.UpdateAgentResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getUpdateAgentMethod(), responseObserver);
    }

    /**
     * <pre>
     * Ends an agent's tokens and its key. The name stays closed to everyone but the operator.
     * </pre>
     */
    default void revoke(soma.v1.RevokeRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RevokeResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRevokeMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the registered agents. The list is also the portable file.
     * </pre>
     */
    default void listAgents(soma.v1.ListAgentsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListAgentsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListAgentsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Adds the agents of a portable file. For the operator. It never changes a key.
     * </pre>
     */
    default void importAgents(soma.v1.ImportAgentsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ImportAgentsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getImportAgentsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives each registered agent's reputation.
     * </pre>
     */
    default void reputation(soma.v1.ReputationRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ReputationResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getReputationMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives a signed page of the receipts and breaches from which reputation is computed.
     * </pre>
     */
    default void listEvidence(soma.v1.ListEvidenceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListEvidenceResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListEvidenceMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service RegistryService.
   * <pre>
   * Knows who the agents are, what they can do, and how they have behaved.
   * </pre>
   */
  public static abstract class RegistryServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return RegistryServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service RegistryService.
   * <pre>
   * Knows who the agents are, what they can do, and how they have behaved.
   * </pre>
   */
  public static final class RegistryServiceStub
      extends io.grpc.stub.AbstractAsyncStub<RegistryServiceStub> {
    private RegistryServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RegistryServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RegistryServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a nonce with which to prove a key, once, within five minutes.
     * </pre>
     */
    public void createNonce(soma.v1.CreateNonceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CreateNonceResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getCreateNonceMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Binds a name to a key, or to a new key. From then on only that agent can act under the name.
     * </pre>
     */
    public void register(soma.v1.RegisterRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RegisterResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRegisterMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives a bearer token that acts as one agent: for a proof of its key, or to the operator.
     * </pre>
     */
    public void createToken(soma.v1.CreateTokenRequest request,
        io.grpc.stub.StreamObserver<soma.v1.CreateTokenResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getCreateTokenMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Changes what an agent offers.
     * </pre>
     */
    public void updateAgent(soma.v1.UpdateAgentRequest request,
        io.grpc.stub.StreamObserver<soma.v1.UpdateAgentResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getUpdateAgentMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Ends an agent's tokens and its key. The name stays closed to everyone but the operator.
     * </pre>
     */
    public void revoke(soma.v1.RevokeRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RevokeResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRevokeMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the registered agents. The list is also the portable file.
     * </pre>
     */
    public void listAgents(soma.v1.ListAgentsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListAgentsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListAgentsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Adds the agents of a portable file. For the operator. It never changes a key.
     * </pre>
     */
    public void importAgents(soma.v1.ImportAgentsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ImportAgentsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getImportAgentsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives each registered agent's reputation.
     * </pre>
     */
    public void reputation(soma.v1.ReputationRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ReputationResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getReputationMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives a signed page of the receipts and breaches from which reputation is computed.
     * </pre>
     */
    public void listEvidence(soma.v1.ListEvidenceRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListEvidenceResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListEvidenceMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service RegistryService.
   * <pre>
   * Knows who the agents are, what they can do, and how they have behaved.
   * </pre>
   */
  public static final class RegistryServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<RegistryServiceBlockingV2Stub> {
    private RegistryServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RegistryServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RegistryServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a nonce with which to prove a key, once, within five minutes.
     * </pre>
     */
    public soma.v1.CreateNonceResponse createNonce(soma.v1.CreateNonceRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getCreateNonceMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Binds a name to a key, or to a new key. From then on only that agent can act under the name.
     * </pre>
     */
    public soma.v1.RegisterResponse register(soma.v1.RegisterRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRegisterMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a bearer token that acts as one agent: for a proof of its key, or to the operator.
     * </pre>
     */
    public soma.v1.CreateTokenResponse createToken(soma.v1.CreateTokenRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getCreateTokenMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Changes what an agent offers.
     * </pre>
     */
    public soma.v1.UpdateAgentResponse updateAgent(soma.v1.UpdateAgentRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getUpdateAgentMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Ends an agent's tokens and its key. The name stays closed to everyone but the operator.
     * </pre>
     */
    public soma.v1.RevokeResponse revoke(soma.v1.RevokeRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRevokeMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the registered agents. The list is also the portable file.
     * </pre>
     */
    public soma.v1.ListAgentsResponse listAgents(soma.v1.ListAgentsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListAgentsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Adds the agents of a portable file. For the operator. It never changes a key.
     * </pre>
     */
    public soma.v1.ImportAgentsResponse importAgents(soma.v1.ImportAgentsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getImportAgentsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives each registered agent's reputation.
     * </pre>
     */
    public soma.v1.ReputationResponse reputation(soma.v1.ReputationRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getReputationMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a signed page of the receipts and breaches from which reputation is computed.
     * </pre>
     */
    public soma.v1.ListEvidenceResponse listEvidence(soma.v1.ListEvidenceRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListEvidenceMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service RegistryService.
   * <pre>
   * Knows who the agents are, what they can do, and how they have behaved.
   * </pre>
   */
  public static final class RegistryServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<RegistryServiceBlockingStub> {
    private RegistryServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RegistryServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RegistryServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a nonce with which to prove a key, once, within five minutes.
     * </pre>
     */
    public soma.v1.CreateNonceResponse createNonce(soma.v1.CreateNonceRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getCreateNonceMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Binds a name to a key, or to a new key. From then on only that agent can act under the name.
     * </pre>
     */
    public soma.v1.RegisterResponse register(soma.v1.RegisterRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRegisterMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a bearer token that acts as one agent: for a proof of its key, or to the operator.
     * </pre>
     */
    public soma.v1.CreateTokenResponse createToken(soma.v1.CreateTokenRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getCreateTokenMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Changes what an agent offers.
     * </pre>
     */
    public soma.v1.UpdateAgentResponse updateAgent(soma.v1.UpdateAgentRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getUpdateAgentMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Ends an agent's tokens and its key. The name stays closed to everyone but the operator.
     * </pre>
     */
    public soma.v1.RevokeResponse revoke(soma.v1.RevokeRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRevokeMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the registered agents. The list is also the portable file.
     * </pre>
     */
    public soma.v1.ListAgentsResponse listAgents(soma.v1.ListAgentsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListAgentsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Adds the agents of a portable file. For the operator. It never changes a key.
     * </pre>
     */
    public soma.v1.ImportAgentsResponse importAgents(soma.v1.ImportAgentsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getImportAgentsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives each registered agent's reputation.
     * </pre>
     */
    public soma.v1.ReputationResponse reputation(soma.v1.ReputationRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getReputationMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives a signed page of the receipts and breaches from which reputation is computed.
     * </pre>
     */
    public soma.v1.ListEvidenceResponse listEvidence(soma.v1.ListEvidenceRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListEvidenceMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service RegistryService.
   * <pre>
   * Knows who the agents are, what they can do, and how they have behaved.
   * </pre>
   */
  public static final class RegistryServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<RegistryServiceFutureStub> {
    private RegistryServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected RegistryServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new RegistryServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Gives a nonce with which to prove a key, once, within five minutes.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.CreateNonceResponse> createNonce(
        soma.v1.CreateNonceRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getCreateNonceMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Binds a name to a key, or to a new key. From then on only that agent can act under the name.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RegisterResponse> register(
        soma.v1.RegisterRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRegisterMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives a bearer token that acts as one agent: for a proof of its key, or to the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.CreateTokenResponse> createToken(
        soma.v1.CreateTokenRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getCreateTokenMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Changes what an agent offers.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.UpdateAgentResponse> updateAgent(
        soma.v1.UpdateAgentRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getUpdateAgentMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Ends an agent's tokens and its key. The name stays closed to everyone but the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RevokeResponse> revoke(
        soma.v1.RevokeRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRevokeMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the registered agents. The list is also the portable file.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListAgentsResponse> listAgents(
        soma.v1.ListAgentsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListAgentsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Adds the agents of a portable file. For the operator. It never changes a key.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ImportAgentsResponse> importAgents(
        soma.v1.ImportAgentsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getImportAgentsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives each registered agent's reputation.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ReputationResponse> reputation(
        soma.v1.ReputationRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getReputationMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives a signed page of the receipts and breaches from which reputation is computed.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListEvidenceResponse> listEvidence(
        soma.v1.ListEvidenceRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListEvidenceMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_CREATE_NONCE = 0;
  private static final int METHODID_REGISTER = 1;
  private static final int METHODID_CREATE_TOKEN = 2;
  private static final int METHODID_UPDATE_AGENT = 3;
  private static final int METHODID_REVOKE = 4;
  private static final int METHODID_LIST_AGENTS = 5;
  private static final int METHODID_IMPORT_AGENTS = 6;
  private static final int METHODID_REPUTATION = 7;
  private static final int METHODID_LIST_EVIDENCE = 8;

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
        case METHODID_CREATE_NONCE:
          serviceImpl.createNonce((soma.v1.CreateNonceRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.CreateNonceResponse>) responseObserver);
          break;
        case METHODID_REGISTER:
          serviceImpl.register((soma.v1.RegisterRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RegisterResponse>) responseObserver);
          break;
        case METHODID_CREATE_TOKEN:
          serviceImpl.createToken((soma.v1.CreateTokenRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.CreateTokenResponse>) responseObserver);
          break;
        case METHODID_UPDATE_AGENT:
          serviceImpl.updateAgent((soma.v1.UpdateAgentRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.UpdateAgentResponse>) responseObserver);
          break;
        case METHODID_REVOKE:
          serviceImpl.revoke((soma.v1.RevokeRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RevokeResponse>) responseObserver);
          break;
        case METHODID_LIST_AGENTS:
          serviceImpl.listAgents((soma.v1.ListAgentsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListAgentsResponse>) responseObserver);
          break;
        case METHODID_IMPORT_AGENTS:
          serviceImpl.importAgents((soma.v1.ImportAgentsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ImportAgentsResponse>) responseObserver);
          break;
        case METHODID_REPUTATION:
          serviceImpl.reputation((soma.v1.ReputationRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ReputationResponse>) responseObserver);
          break;
        case METHODID_LIST_EVIDENCE:
          serviceImpl.listEvidence((soma.v1.ListEvidenceRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListEvidenceResponse>) responseObserver);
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
          getCreateNonceMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.CreateNonceRequest,
              soma.v1.CreateNonceResponse>(
                service, METHODID_CREATE_NONCE)))
        .addMethod(
          getRegisterMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RegisterRequest,
              soma.v1.RegisterResponse>(
                service, METHODID_REGISTER)))
        .addMethod(
          getCreateTokenMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.CreateTokenRequest,
              soma.v1.CreateTokenResponse>(
                service, METHODID_CREATE_TOKEN)))
        .addMethod(
          getUpdateAgentMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.UpdateAgentRequest,
              soma.v1.UpdateAgentResponse>(
                service, METHODID_UPDATE_AGENT)))
        .addMethod(
          getRevokeMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RevokeRequest,
              soma.v1.RevokeResponse>(
                service, METHODID_REVOKE)))
        .addMethod(
          getListAgentsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListAgentsRequest,
              soma.v1.ListAgentsResponse>(
                service, METHODID_LIST_AGENTS)))
        .addMethod(
          getImportAgentsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ImportAgentsRequest,
              soma.v1.ImportAgentsResponse>(
                service, METHODID_IMPORT_AGENTS)))
        .addMethod(
          getReputationMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ReputationRequest,
              soma.v1.ReputationResponse>(
                service, METHODID_REPUTATION)))
        .addMethod(
          getListEvidenceMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListEvidenceRequest,
              soma.v1.ListEvidenceResponse>(
                service, METHODID_LIST_EVIDENCE)))
        .build();
  }

  private static abstract class RegistryServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    RegistryServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.RegistryProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("RegistryService");
    }
  }

  private static final class RegistryServiceFileDescriptorSupplier
      extends RegistryServiceBaseDescriptorSupplier {
    RegistryServiceFileDescriptorSupplier() {}
  }

  private static final class RegistryServiceMethodDescriptorSupplier
      extends RegistryServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    RegistryServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (RegistryServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new RegistryServiceFileDescriptorSupplier())
              .addMethod(getCreateNonceMethod())
              .addMethod(getRegisterMethod())
              .addMethod(getCreateTokenMethod())
              .addMethod(getUpdateAgentMethod())
              .addMethod(getRevokeMethod())
              .addMethod(getListAgentsMethod())
              .addMethod(getImportAgentsMethod())
              .addMethod(getReputationMethod())
              .addMethod(getListEvidenceMethod())
              .build();
        }
      }
    }
    return result;
  }
}
