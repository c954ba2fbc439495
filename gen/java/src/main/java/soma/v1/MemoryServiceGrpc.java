package soma.v1;

import static io.grpc.MethodDescriptor.generateFullMethodName;

/**
 * <pre>
 * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
 * </pre>
 */
@io.grpc.stub.annotations.GrpcGenerated
public final class MemoryServiceGrpc {

  private MemoryServiceGrpc() {}

  public static final java.lang.String SERVICE_NAME = "soma.v1.MemoryService";

  // Static method descriptors that strictly reflect the proto.
  private static volatile io.grpc.MethodDescriptor<soma.v1.RememberRequest,
      soma.v1.RememberResponse> getRememberMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Remember",
      requestType = soma.v1.RememberRequest.class,
      responseType = soma.v1.RememberResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RememberRequest,
      soma.v1.RememberResponse> getRememberMethod() {
    io.grpc.MethodDescriptor<soma.v1.RememberRequest, soma.v1.RememberResponse> getRememberMethod;
    if ((getRememberMethod = MemoryServiceGrpc.getRememberMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getRememberMethod = MemoryServiceGrpc.getRememberMethod) == null) {
          MemoryServiceGrpc.getRememberMethod = getRememberMethod =
              io.grpc.MethodDescriptor.<soma.v1.RememberRequest, soma.v1.RememberResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Remember"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RememberRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RememberResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("Remember"))
              .build();
        }
      }
    }
    return getRememberMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.RecallRequest,
      soma.v1.RecallResponse> getRecallMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Recall",
      requestType = soma.v1.RecallRequest.class,
      responseType = soma.v1.RecallResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.RecallRequest,
      soma.v1.RecallResponse> getRecallMethod() {
    io.grpc.MethodDescriptor<soma.v1.RecallRequest, soma.v1.RecallResponse> getRecallMethod;
    if ((getRecallMethod = MemoryServiceGrpc.getRecallMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getRecallMethod = MemoryServiceGrpc.getRecallMethod) == null) {
          MemoryServiceGrpc.getRecallMethod = getRecallMethod =
              io.grpc.MethodDescriptor.<soma.v1.RecallRequest, soma.v1.RecallResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Recall"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RecallRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.RecallResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("Recall"))
              .build();
        }
      }
    }
    return getRecallMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ForgetRequest,
      soma.v1.ForgetResponse> getForgetMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Forget",
      requestType = soma.v1.ForgetRequest.class,
      responseType = soma.v1.ForgetResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ForgetRequest,
      soma.v1.ForgetResponse> getForgetMethod() {
    io.grpc.MethodDescriptor<soma.v1.ForgetRequest, soma.v1.ForgetResponse> getForgetMethod;
    if ((getForgetMethod = MemoryServiceGrpc.getForgetMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getForgetMethod = MemoryServiceGrpc.getForgetMethod) == null) {
          MemoryServiceGrpc.getForgetMethod = getForgetMethod =
              io.grpc.MethodDescriptor.<soma.v1.ForgetRequest, soma.v1.ForgetResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Forget"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ForgetRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ForgetResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("Forget"))
              .build();
        }
      }
    }
    return getForgetMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListFactsRequest,
      soma.v1.ListFactsResponse> getListFactsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListFacts",
      requestType = soma.v1.ListFactsRequest.class,
      responseType = soma.v1.ListFactsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListFactsRequest,
      soma.v1.ListFactsResponse> getListFactsMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListFactsRequest, soma.v1.ListFactsResponse> getListFactsMethod;
    if ((getListFactsMethod = MemoryServiceGrpc.getListFactsMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getListFactsMethod = MemoryServiceGrpc.getListFactsMethod) == null) {
          MemoryServiceGrpc.getListFactsMethod = getListFactsMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListFactsRequest, soma.v1.ListFactsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListFacts"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListFactsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListFactsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("ListFacts"))
              .build();
        }
      }
    }
    return getListFactsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetFactRequest,
      soma.v1.GetFactResponse> getGetFactMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetFact",
      requestType = soma.v1.GetFactRequest.class,
      responseType = soma.v1.GetFactResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.GetFactRequest,
      soma.v1.GetFactResponse> getGetFactMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetFactRequest, soma.v1.GetFactResponse> getGetFactMethod;
    if ((getGetFactMethod = MemoryServiceGrpc.getGetFactMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getGetFactMethod = MemoryServiceGrpc.getGetFactMethod) == null) {
          MemoryServiceGrpc.getGetFactMethod = getGetFactMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetFactRequest, soma.v1.GetFactResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetFact"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetFactRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetFactResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("GetFact"))
              .build();
        }
      }
    }
    return getGetFactMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListSpacesRequest,
      soma.v1.ListSpacesResponse> getListSpacesMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListSpaces",
      requestType = soma.v1.ListSpacesRequest.class,
      responseType = soma.v1.ListSpacesResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListSpacesRequest,
      soma.v1.ListSpacesResponse> getListSpacesMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListSpacesRequest, soma.v1.ListSpacesResponse> getListSpacesMethod;
    if ((getListSpacesMethod = MemoryServiceGrpc.getListSpacesMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getListSpacesMethod = MemoryServiceGrpc.getListSpacesMethod) == null) {
          MemoryServiceGrpc.getListSpacesMethod = getListSpacesMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListSpacesRequest, soma.v1.ListSpacesResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListSpaces"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListSpacesRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListSpacesResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("ListSpaces"))
              .build();
        }
      }
    }
    return getListSpacesMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.MirrorRequest,
      soma.v1.MirrorResponse> getMirrorMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "Mirror",
      requestType = soma.v1.MirrorRequest.class,
      responseType = soma.v1.MirrorResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.MirrorRequest,
      soma.v1.MirrorResponse> getMirrorMethod() {
    io.grpc.MethodDescriptor<soma.v1.MirrorRequest, soma.v1.MirrorResponse> getMirrorMethod;
    if ((getMirrorMethod = MemoryServiceGrpc.getMirrorMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getMirrorMethod = MemoryServiceGrpc.getMirrorMethod) == null) {
          MemoryServiceGrpc.getMirrorMethod = getMirrorMethod =
              io.grpc.MethodDescriptor.<soma.v1.MirrorRequest, soma.v1.MirrorResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "Mirror"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.MirrorRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.MirrorResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("Mirror"))
              .build();
        }
      }
    }
    return getMirrorMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ListMirroredRequest,
      soma.v1.ListMirroredResponse> getListMirroredMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ListMirrored",
      requestType = soma.v1.ListMirroredRequest.class,
      responseType = soma.v1.ListMirroredResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ListMirroredRequest,
      soma.v1.ListMirroredResponse> getListMirroredMethod() {
    io.grpc.MethodDescriptor<soma.v1.ListMirroredRequest, soma.v1.ListMirroredResponse> getListMirroredMethod;
    if ((getListMirroredMethod = MemoryServiceGrpc.getListMirroredMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getListMirroredMethod = MemoryServiceGrpc.getListMirroredMethod) == null) {
          MemoryServiceGrpc.getListMirroredMethod = getListMirroredMethod =
              io.grpc.MethodDescriptor.<soma.v1.ListMirroredRequest, soma.v1.ListMirroredResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ListMirrored"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListMirroredRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ListMirroredResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("ListMirrored"))
              .build();
        }
      }
    }
    return getListMirroredMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.EmbedFactsRequest,
      soma.v1.EmbedFactsResponse> getEmbedFactsMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "EmbedFacts",
      requestType = soma.v1.EmbedFactsRequest.class,
      responseType = soma.v1.EmbedFactsResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.EmbedFactsRequest,
      soma.v1.EmbedFactsResponse> getEmbedFactsMethod() {
    io.grpc.MethodDescriptor<soma.v1.EmbedFactsRequest, soma.v1.EmbedFactsResponse> getEmbedFactsMethod;
    if ((getEmbedFactsMethod = MemoryServiceGrpc.getEmbedFactsMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getEmbedFactsMethod = MemoryServiceGrpc.getEmbedFactsMethod) == null) {
          MemoryServiceGrpc.getEmbedFactsMethod = getEmbedFactsMethod =
              io.grpc.MethodDescriptor.<soma.v1.EmbedFactsRequest, soma.v1.EmbedFactsResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "EmbedFacts"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.EmbedFactsRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.EmbedFactsResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("EmbedFacts"))
              .build();
        }
      }
    }
    return getEmbedFactsMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.PutArtifactRequest,
      soma.v1.PutArtifactResponse> getPutArtifactMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "PutArtifact",
      requestType = soma.v1.PutArtifactRequest.class,
      responseType = soma.v1.PutArtifactResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.CLIENT_STREAMING)
  public static io.grpc.MethodDescriptor<soma.v1.PutArtifactRequest,
      soma.v1.PutArtifactResponse> getPutArtifactMethod() {
    io.grpc.MethodDescriptor<soma.v1.PutArtifactRequest, soma.v1.PutArtifactResponse> getPutArtifactMethod;
    if ((getPutArtifactMethod = MemoryServiceGrpc.getPutArtifactMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getPutArtifactMethod = MemoryServiceGrpc.getPutArtifactMethod) == null) {
          MemoryServiceGrpc.getPutArtifactMethod = getPutArtifactMethod =
              io.grpc.MethodDescriptor.<soma.v1.PutArtifactRequest, soma.v1.PutArtifactResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.CLIENT_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "PutArtifact"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PutArtifactRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.PutArtifactResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("PutArtifact"))
              .build();
        }
      }
    }
    return getPutArtifactMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.GetArtifactRequest,
      soma.v1.GetArtifactResponse> getGetArtifactMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "GetArtifact",
      requestType = soma.v1.GetArtifactRequest.class,
      responseType = soma.v1.GetArtifactResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
  public static io.grpc.MethodDescriptor<soma.v1.GetArtifactRequest,
      soma.v1.GetArtifactResponse> getGetArtifactMethod() {
    io.grpc.MethodDescriptor<soma.v1.GetArtifactRequest, soma.v1.GetArtifactResponse> getGetArtifactMethod;
    if ((getGetArtifactMethod = MemoryServiceGrpc.getGetArtifactMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getGetArtifactMethod = MemoryServiceGrpc.getGetArtifactMethod) == null) {
          MemoryServiceGrpc.getGetArtifactMethod = getGetArtifactMethod =
              io.grpc.MethodDescriptor.<soma.v1.GetArtifactRequest, soma.v1.GetArtifactResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.SERVER_STREAMING)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "GetArtifact"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetArtifactRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.GetArtifactResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("GetArtifact"))
              .build();
        }
      }
    }
    return getGetArtifactMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.WriteChunkRequest,
      soma.v1.WriteChunkResponse> getWriteChunkMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "WriteChunk",
      requestType = soma.v1.WriteChunkRequest.class,
      responseType = soma.v1.WriteChunkResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.WriteChunkRequest,
      soma.v1.WriteChunkResponse> getWriteChunkMethod() {
    io.grpc.MethodDescriptor<soma.v1.WriteChunkRequest, soma.v1.WriteChunkResponse> getWriteChunkMethod;
    if ((getWriteChunkMethod = MemoryServiceGrpc.getWriteChunkMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getWriteChunkMethod = MemoryServiceGrpc.getWriteChunkMethod) == null) {
          MemoryServiceGrpc.getWriteChunkMethod = getWriteChunkMethod =
              io.grpc.MethodDescriptor.<soma.v1.WriteChunkRequest, soma.v1.WriteChunkResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "WriteChunk"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.WriteChunkRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.WriteChunkResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("WriteChunk"))
              .build();
        }
      }
    }
    return getWriteChunkMethod;
  }

  private static volatile io.grpc.MethodDescriptor<soma.v1.ReadChunkRequest,
      soma.v1.ReadChunkResponse> getReadChunkMethod;

  @io.grpc.stub.annotations.RpcMethod(
      fullMethodName = SERVICE_NAME + '/' + "ReadChunk",
      requestType = soma.v1.ReadChunkRequest.class,
      responseType = soma.v1.ReadChunkResponse.class,
      methodType = io.grpc.MethodDescriptor.MethodType.UNARY)
  public static io.grpc.MethodDescriptor<soma.v1.ReadChunkRequest,
      soma.v1.ReadChunkResponse> getReadChunkMethod() {
    io.grpc.MethodDescriptor<soma.v1.ReadChunkRequest, soma.v1.ReadChunkResponse> getReadChunkMethod;
    if ((getReadChunkMethod = MemoryServiceGrpc.getReadChunkMethod) == null) {
      synchronized (MemoryServiceGrpc.class) {
        if ((getReadChunkMethod = MemoryServiceGrpc.getReadChunkMethod) == null) {
          MemoryServiceGrpc.getReadChunkMethod = getReadChunkMethod =
              io.grpc.MethodDescriptor.<soma.v1.ReadChunkRequest, soma.v1.ReadChunkResponse>newBuilder()
              .setType(io.grpc.MethodDescriptor.MethodType.UNARY)
              .setFullMethodName(generateFullMethodName(SERVICE_NAME, "ReadChunk"))
              .setSampledToLocalTracing(true)
              .setRequestMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ReadChunkRequest.getDefaultInstance()))
              .setResponseMarshaller(io.grpc.protobuf.ProtoUtils.marshaller(
                  soma.v1.ReadChunkResponse.getDefaultInstance()))
              .setSchemaDescriptor(new MemoryServiceMethodDescriptorSupplier("ReadChunk"))
              .build();
        }
      }
    }
    return getReadChunkMethod;
  }

  /**
   * Creates a new async stub that supports all call types for the service
   */
  public static MemoryServiceStub newStub(io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<MemoryServiceStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<MemoryServiceStub>() {
        @java.lang.Override
        public MemoryServiceStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new MemoryServiceStub(channel, callOptions);
        }
      };
    return MemoryServiceStub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports all types of calls on the service
   */
  public static MemoryServiceBlockingV2Stub newBlockingV2Stub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<MemoryServiceBlockingV2Stub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<MemoryServiceBlockingV2Stub>() {
        @java.lang.Override
        public MemoryServiceBlockingV2Stub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new MemoryServiceBlockingV2Stub(channel, callOptions);
        }
      };
    return MemoryServiceBlockingV2Stub.newStub(factory, channel);
  }

  /**
   * Creates a new blocking-style stub that supports unary and streaming output calls on the service
   */
  public static MemoryServiceBlockingStub newBlockingStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<MemoryServiceBlockingStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<MemoryServiceBlockingStub>() {
        @java.lang.Override
        public MemoryServiceBlockingStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new MemoryServiceBlockingStub(channel, callOptions);
        }
      };
    return MemoryServiceBlockingStub.newStub(factory, channel);
  }

  /**
   * Creates a new ListenableFuture-style stub that supports unary calls on the service
   */
  public static MemoryServiceFutureStub newFutureStub(
      io.grpc.Channel channel) {
    io.grpc.stub.AbstractStub.StubFactory<MemoryServiceFutureStub> factory =
      new io.grpc.stub.AbstractStub.StubFactory<MemoryServiceFutureStub>() {
        @java.lang.Override
        public MemoryServiceFutureStub newStub(io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
          return new MemoryServiceFutureStub(channel, callOptions);
        }
      };
    return MemoryServiceFutureStub.newStub(factory, channel);
  }

  /**
   * <pre>
   * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
   * </pre>
   */
  public interface AsyncService {

    /**
     * <pre>
     * Stores facts: all of them, or none.
     * </pre>
     */
    default void remember(soma.v1.RememberRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RememberResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRememberMethod(), responseObserver);
    }

    /**
     * <pre>
     * Finds the facts that answer a question, which may be none.
     * </pre>
     */
    default void recall(soma.v1.RecallRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RecallResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getRecallMethod(), responseObserver);
    }

    /**
     * <pre>
     * Erases a fact, or those of an origin or a tag, for their owner or the operator.
     * </pre>
     */
    default void forget(soma.v1.ForgetRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ForgetResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getForgetMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists a space's facts, replaced ones too.
     * </pre>
     */
    default void listFacts(soma.v1.ListFactsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListFactsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListFactsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads one fact.
     * </pre>
     */
    default void getFact(soma.v1.GetFactRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetFactResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetFactMethod(), responseObserver);
    }

    /**
     * <pre>
     * Counts the facts in each space.
     * </pre>
     */
    default void listSpaces(soma.v1.ListSpacesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListSpacesResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListSpacesMethod(), responseObserver);
    }

    /**
     * <pre>
     * Makes each file's facts those given, and touches only the ones that differ.
     * </pre>
     */
    default void mirror(soma.v1.MirrorRequest request,
        io.grpc.stub.StreamObserver<soma.v1.MirrorResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getMirrorMethod(), responseObserver);
    }

    /**
     * <pre>
     * Lists the files that an agent mirrors, so that it need send only those that changed.
     * </pre>
     */
    default void listMirrored(soma.v1.ListMirroredRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListMirroredResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getListMirroredMethod(), responseObserver);
    }

    /**
     * <pre>
     * Gives vectors to some of the facts that lack one from the hub's model. For the operator.
     * </pre>
     */
    default void embedFacts(soma.v1.EmbedFactsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.EmbedFactsResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getEmbedFactsMethod(), responseObserver);
    }

    /**
     * <pre>
     * Stores an artifact of up to 256 MiB from a stream. Over HTTP, POST the bytes to /v1/artifacts.
     * </pre>
     */
    default io.grpc.stub.StreamObserver<soma.v1.PutArtifactRequest> putArtifact(
        io.grpc.stub.StreamObserver<soma.v1.PutArtifactResponse> responseObserver) {
      return io.grpc.stub.ServerCalls.asyncUnimplementedStreamingCall(getPutArtifactMethod(), responseObserver);
    }

    /**
     * <pre>
     * Streams an artifact. Over HTTP, GET /v1/artifacts/{ref}.
     * </pre>
     */
    default void getArtifact(soma.v1.GetArtifactRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetArtifactResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getGetArtifactMethod(), responseObserver);
    }

    /**
     * <pre>
     * Stores one chunk of an artifact. Unlike a stream, an upload in chunks outlasts a lost connection.
     * </pre>
     */
    default void writeChunk(soma.v1.WriteChunkRequest request,
        io.grpc.stub.StreamObserver<soma.v1.WriteChunkResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getWriteChunkMethod(), responseObserver);
    }

    /**
     * <pre>
     * Reads one chunk of an artifact.
     * </pre>
     */
    default void readChunk(soma.v1.ReadChunkRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ReadChunkResponse> responseObserver) {
      io.grpc.stub.ServerCalls.asyncUnimplementedUnaryCall(getReadChunkMethod(), responseObserver);
    }
  }

  /**
   * Base class for the server implementation of the service MemoryService.
   * <pre>
   * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
   * </pre>
   */
  public static abstract class MemoryServiceImplBase
      implements io.grpc.BindableService, AsyncService {

    @java.lang.Override public final io.grpc.ServerServiceDefinition bindService() {
      return MemoryServiceGrpc.bindService(this);
    }
  }

  /**
   * A stub to allow clients to do asynchronous rpc calls to service MemoryService.
   * <pre>
   * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
   * </pre>
   */
  public static final class MemoryServiceStub
      extends io.grpc.stub.AbstractAsyncStub<MemoryServiceStub> {
    private MemoryServiceStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected MemoryServiceStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new MemoryServiceStub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores facts: all of them, or none.
     * </pre>
     */
    public void remember(soma.v1.RememberRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RememberResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRememberMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Finds the facts that answer a question, which may be none.
     * </pre>
     */
    public void recall(soma.v1.RecallRequest request,
        io.grpc.stub.StreamObserver<soma.v1.RecallResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getRecallMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Erases a fact, or those of an origin or a tag, for their owner or the operator.
     * </pre>
     */
    public void forget(soma.v1.ForgetRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ForgetResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getForgetMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists a space's facts, replaced ones too.
     * </pre>
     */
    public void listFacts(soma.v1.ListFactsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListFactsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListFactsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads one fact.
     * </pre>
     */
    public void getFact(soma.v1.GetFactRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetFactResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getGetFactMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Counts the facts in each space.
     * </pre>
     */
    public void listSpaces(soma.v1.ListSpacesRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListSpacesResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListSpacesMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Makes each file's facts those given, and touches only the ones that differ.
     * </pre>
     */
    public void mirror(soma.v1.MirrorRequest request,
        io.grpc.stub.StreamObserver<soma.v1.MirrorResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getMirrorMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Lists the files that an agent mirrors, so that it need send only those that changed.
     * </pre>
     */
    public void listMirrored(soma.v1.ListMirroredRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ListMirroredResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getListMirroredMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Gives vectors to some of the facts that lack one from the hub's model. For the operator.
     * </pre>
     */
    public void embedFacts(soma.v1.EmbedFactsRequest request,
        io.grpc.stub.StreamObserver<soma.v1.EmbedFactsResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getEmbedFactsMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Stores an artifact of up to 256 MiB from a stream. Over HTTP, POST the bytes to /v1/artifacts.
     * </pre>
     */
    public io.grpc.stub.StreamObserver<soma.v1.PutArtifactRequest> putArtifact(
        io.grpc.stub.StreamObserver<soma.v1.PutArtifactResponse> responseObserver) {
      return io.grpc.stub.ClientCalls.asyncClientStreamingCall(
          getChannel().newCall(getPutArtifactMethod(), getCallOptions()), responseObserver);
    }

    /**
     * <pre>
     * Streams an artifact. Over HTTP, GET /v1/artifacts/{ref}.
     * </pre>
     */
    public void getArtifact(soma.v1.GetArtifactRequest request,
        io.grpc.stub.StreamObserver<soma.v1.GetArtifactResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncServerStreamingCall(
          getChannel().newCall(getGetArtifactMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Stores one chunk of an artifact. Unlike a stream, an upload in chunks outlasts a lost connection.
     * </pre>
     */
    public void writeChunk(soma.v1.WriteChunkRequest request,
        io.grpc.stub.StreamObserver<soma.v1.WriteChunkResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getWriteChunkMethod(), getCallOptions()), request, responseObserver);
    }

    /**
     * <pre>
     * Reads one chunk of an artifact.
     * </pre>
     */
    public void readChunk(soma.v1.ReadChunkRequest request,
        io.grpc.stub.StreamObserver<soma.v1.ReadChunkResponse> responseObserver) {
      io.grpc.stub.ClientCalls.asyncUnaryCall(
          getChannel().newCall(getReadChunkMethod(), getCallOptions()), request, responseObserver);
    }
  }

  /**
   * A stub to allow clients to do synchronous rpc calls to service MemoryService.
   * <pre>
   * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
   * </pre>
   */
  public static final class MemoryServiceBlockingV2Stub
      extends io.grpc.stub.AbstractBlockingStub<MemoryServiceBlockingV2Stub> {
    private MemoryServiceBlockingV2Stub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected MemoryServiceBlockingV2Stub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new MemoryServiceBlockingV2Stub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores facts: all of them, or none.
     * </pre>
     */
    public soma.v1.RememberResponse remember(soma.v1.RememberRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRememberMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Finds the facts that answer a question, which may be none.
     * </pre>
     */
    public soma.v1.RecallResponse recall(soma.v1.RecallRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getRecallMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Erases a fact, or those of an origin or a tag, for their owner or the operator.
     * </pre>
     */
    public soma.v1.ForgetResponse forget(soma.v1.ForgetRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getForgetMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists a space's facts, replaced ones too.
     * </pre>
     */
    public soma.v1.ListFactsResponse listFacts(soma.v1.ListFactsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListFactsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads one fact.
     * </pre>
     */
    public soma.v1.GetFactResponse getFact(soma.v1.GetFactRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getGetFactMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Counts the facts in each space.
     * </pre>
     */
    public soma.v1.ListSpacesResponse listSpaces(soma.v1.ListSpacesRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListSpacesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Makes each file's facts those given, and touches only the ones that differ.
     * </pre>
     */
    public soma.v1.MirrorResponse mirror(soma.v1.MirrorRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getMirrorMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the files that an agent mirrors, so that it need send only those that changed.
     * </pre>
     */
    public soma.v1.ListMirroredResponse listMirrored(soma.v1.ListMirroredRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getListMirroredMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives vectors to some of the facts that lack one from the hub's model. For the operator.
     * </pre>
     */
    public soma.v1.EmbedFactsResponse embedFacts(soma.v1.EmbedFactsRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getEmbedFactsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Stores an artifact of up to 256 MiB from a stream. Over HTTP, POST the bytes to /v1/artifacts.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<soma.v1.PutArtifactRequest, soma.v1.PutArtifactResponse>
        putArtifact() {
      return io.grpc.stub.ClientCalls.blockingClientStreamingCall(
          getChannel(), getPutArtifactMethod(), getCallOptions());
    }

    /**
     * <pre>
     * Streams an artifact. Over HTTP, GET /v1/artifacts/{ref}.
     * </pre>
     */
    @io.grpc.ExperimentalApi("https://github.com/grpc/grpc-java/issues/10918")
    public io.grpc.stub.BlockingClientCall<?, soma.v1.GetArtifactResponse>
        getArtifact(soma.v1.GetArtifactRequest request) {
      return io.grpc.stub.ClientCalls.blockingV2ServerStreamingCall(
          getChannel(), getGetArtifactMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Stores one chunk of an artifact. Unlike a stream, an upload in chunks outlasts a lost connection.
     * </pre>
     */
    public soma.v1.WriteChunkResponse writeChunk(soma.v1.WriteChunkRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getWriteChunkMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads one chunk of an artifact.
     * </pre>
     */
    public soma.v1.ReadChunkResponse readChunk(soma.v1.ReadChunkRequest request) throws io.grpc.StatusException {
      return io.grpc.stub.ClientCalls.blockingV2UnaryCall(
          getChannel(), getReadChunkMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do limited synchronous rpc calls to service MemoryService.
   * <pre>
   * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
   * </pre>
   */
  public static final class MemoryServiceBlockingStub
      extends io.grpc.stub.AbstractBlockingStub<MemoryServiceBlockingStub> {
    private MemoryServiceBlockingStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected MemoryServiceBlockingStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new MemoryServiceBlockingStub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores facts: all of them, or none.
     * </pre>
     */
    public soma.v1.RememberResponse remember(soma.v1.RememberRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRememberMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Finds the facts that answer a question, which may be none.
     * </pre>
     */
    public soma.v1.RecallResponse recall(soma.v1.RecallRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getRecallMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Erases a fact, or those of an origin or a tag, for their owner or the operator.
     * </pre>
     */
    public soma.v1.ForgetResponse forget(soma.v1.ForgetRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getForgetMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists a space's facts, replaced ones too.
     * </pre>
     */
    public soma.v1.ListFactsResponse listFacts(soma.v1.ListFactsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListFactsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads one fact.
     * </pre>
     */
    public soma.v1.GetFactResponse getFact(soma.v1.GetFactRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getGetFactMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Counts the facts in each space.
     * </pre>
     */
    public soma.v1.ListSpacesResponse listSpaces(soma.v1.ListSpacesRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListSpacesMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Makes each file's facts those given, and touches only the ones that differ.
     * </pre>
     */
    public soma.v1.MirrorResponse mirror(soma.v1.MirrorRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getMirrorMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Lists the files that an agent mirrors, so that it need send only those that changed.
     * </pre>
     */
    public soma.v1.ListMirroredResponse listMirrored(soma.v1.ListMirroredRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getListMirroredMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Gives vectors to some of the facts that lack one from the hub's model. For the operator.
     * </pre>
     */
    public soma.v1.EmbedFactsResponse embedFacts(soma.v1.EmbedFactsRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getEmbedFactsMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Streams an artifact. Over HTTP, GET /v1/artifacts/{ref}.
     * </pre>
     */
    public java.util.Iterator<soma.v1.GetArtifactResponse> getArtifact(
        soma.v1.GetArtifactRequest request) {
      return io.grpc.stub.ClientCalls.blockingServerStreamingCall(
          getChannel(), getGetArtifactMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Stores one chunk of an artifact. Unlike a stream, an upload in chunks outlasts a lost connection.
     * </pre>
     */
    public soma.v1.WriteChunkResponse writeChunk(soma.v1.WriteChunkRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getWriteChunkMethod(), getCallOptions(), request);
    }

    /**
     * <pre>
     * Reads one chunk of an artifact.
     * </pre>
     */
    public soma.v1.ReadChunkResponse readChunk(soma.v1.ReadChunkRequest request) {
      return io.grpc.stub.ClientCalls.blockingUnaryCall(
          getChannel(), getReadChunkMethod(), getCallOptions(), request);
    }
  }

  /**
   * A stub to allow clients to do ListenableFuture-style rpc calls to service MemoryService.
   * <pre>
   * Keeps facts, which are found by their words, and artifacts, which are found by their SHA-256.
   * </pre>
   */
  public static final class MemoryServiceFutureStub
      extends io.grpc.stub.AbstractFutureStub<MemoryServiceFutureStub> {
    private MemoryServiceFutureStub(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      super(channel, callOptions);
    }

    @java.lang.Override
    protected MemoryServiceFutureStub build(
        io.grpc.Channel channel, io.grpc.CallOptions callOptions) {
      return new MemoryServiceFutureStub(channel, callOptions);
    }

    /**
     * <pre>
     * Stores facts: all of them, or none.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RememberResponse> remember(
        soma.v1.RememberRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRememberMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Finds the facts that answer a question, which may be none.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.RecallResponse> recall(
        soma.v1.RecallRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getRecallMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Erases a fact, or those of an origin or a tag, for their owner or the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ForgetResponse> forget(
        soma.v1.ForgetRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getForgetMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists a space's facts, replaced ones too.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListFactsResponse> listFacts(
        soma.v1.ListFactsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListFactsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads one fact.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.GetFactResponse> getFact(
        soma.v1.GetFactRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getGetFactMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Counts the facts in each space.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListSpacesResponse> listSpaces(
        soma.v1.ListSpacesRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListSpacesMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Makes each file's facts those given, and touches only the ones that differ.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.MirrorResponse> mirror(
        soma.v1.MirrorRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getMirrorMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Lists the files that an agent mirrors, so that it need send only those that changed.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ListMirroredResponse> listMirrored(
        soma.v1.ListMirroredRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getListMirroredMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Gives vectors to some of the facts that lack one from the hub's model. For the operator.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.EmbedFactsResponse> embedFacts(
        soma.v1.EmbedFactsRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getEmbedFactsMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Stores one chunk of an artifact. Unlike a stream, an upload in chunks outlasts a lost connection.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.WriteChunkResponse> writeChunk(
        soma.v1.WriteChunkRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getWriteChunkMethod(), getCallOptions()), request);
    }

    /**
     * <pre>
     * Reads one chunk of an artifact.
     * </pre>
     */
    public com.google.common.util.concurrent.ListenableFuture<soma.v1.ReadChunkResponse> readChunk(
        soma.v1.ReadChunkRequest request) {
      return io.grpc.stub.ClientCalls.futureUnaryCall(
          getChannel().newCall(getReadChunkMethod(), getCallOptions()), request);
    }
  }

  private static final int METHODID_REMEMBER = 0;
  private static final int METHODID_RECALL = 1;
  private static final int METHODID_FORGET = 2;
  private static final int METHODID_LIST_FACTS = 3;
  private static final int METHODID_GET_FACT = 4;
  private static final int METHODID_LIST_SPACES = 5;
  private static final int METHODID_MIRROR = 6;
  private static final int METHODID_LIST_MIRRORED = 7;
  private static final int METHODID_EMBED_FACTS = 8;
  private static final int METHODID_GET_ARTIFACT = 9;
  private static final int METHODID_WRITE_CHUNK = 10;
  private static final int METHODID_READ_CHUNK = 11;
  private static final int METHODID_PUT_ARTIFACT = 12;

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
        case METHODID_REMEMBER:
          serviceImpl.remember((soma.v1.RememberRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RememberResponse>) responseObserver);
          break;
        case METHODID_RECALL:
          serviceImpl.recall((soma.v1.RecallRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.RecallResponse>) responseObserver);
          break;
        case METHODID_FORGET:
          serviceImpl.forget((soma.v1.ForgetRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ForgetResponse>) responseObserver);
          break;
        case METHODID_LIST_FACTS:
          serviceImpl.listFacts((soma.v1.ListFactsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListFactsResponse>) responseObserver);
          break;
        case METHODID_GET_FACT:
          serviceImpl.getFact((soma.v1.GetFactRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetFactResponse>) responseObserver);
          break;
        case METHODID_LIST_SPACES:
          serviceImpl.listSpaces((soma.v1.ListSpacesRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListSpacesResponse>) responseObserver);
          break;
        case METHODID_MIRROR:
          serviceImpl.mirror((soma.v1.MirrorRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.MirrorResponse>) responseObserver);
          break;
        case METHODID_LIST_MIRRORED:
          serviceImpl.listMirrored((soma.v1.ListMirroredRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ListMirroredResponse>) responseObserver);
          break;
        case METHODID_EMBED_FACTS:
          serviceImpl.embedFacts((soma.v1.EmbedFactsRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.EmbedFactsResponse>) responseObserver);
          break;
        case METHODID_GET_ARTIFACT:
          serviceImpl.getArtifact((soma.v1.GetArtifactRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.GetArtifactResponse>) responseObserver);
          break;
        case METHODID_WRITE_CHUNK:
          serviceImpl.writeChunk((soma.v1.WriteChunkRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.WriteChunkResponse>) responseObserver);
          break;
        case METHODID_READ_CHUNK:
          serviceImpl.readChunk((soma.v1.ReadChunkRequest) request,
              (io.grpc.stub.StreamObserver<soma.v1.ReadChunkResponse>) responseObserver);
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
        case METHODID_PUT_ARTIFACT:
          return (io.grpc.stub.StreamObserver<Req>) serviceImpl.putArtifact(
              (io.grpc.stub.StreamObserver<soma.v1.PutArtifactResponse>) responseObserver);
        default:
          throw new AssertionError();
      }
    }
  }

  public static final io.grpc.ServerServiceDefinition bindService(AsyncService service) {
    return io.grpc.ServerServiceDefinition.builder(getServiceDescriptor())
        .addMethod(
          getRememberMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RememberRequest,
              soma.v1.RememberResponse>(
                service, METHODID_REMEMBER)))
        .addMethod(
          getRecallMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.RecallRequest,
              soma.v1.RecallResponse>(
                service, METHODID_RECALL)))
        .addMethod(
          getForgetMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ForgetRequest,
              soma.v1.ForgetResponse>(
                service, METHODID_FORGET)))
        .addMethod(
          getListFactsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListFactsRequest,
              soma.v1.ListFactsResponse>(
                service, METHODID_LIST_FACTS)))
        .addMethod(
          getGetFactMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.GetFactRequest,
              soma.v1.GetFactResponse>(
                service, METHODID_GET_FACT)))
        .addMethod(
          getListSpacesMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListSpacesRequest,
              soma.v1.ListSpacesResponse>(
                service, METHODID_LIST_SPACES)))
        .addMethod(
          getMirrorMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.MirrorRequest,
              soma.v1.MirrorResponse>(
                service, METHODID_MIRROR)))
        .addMethod(
          getListMirroredMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ListMirroredRequest,
              soma.v1.ListMirroredResponse>(
                service, METHODID_LIST_MIRRORED)))
        .addMethod(
          getEmbedFactsMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.EmbedFactsRequest,
              soma.v1.EmbedFactsResponse>(
                service, METHODID_EMBED_FACTS)))
        .addMethod(
          getPutArtifactMethod(),
          io.grpc.stub.ServerCalls.asyncClientStreamingCall(
            new MethodHandlers<
              soma.v1.PutArtifactRequest,
              soma.v1.PutArtifactResponse>(
                service, METHODID_PUT_ARTIFACT)))
        .addMethod(
          getGetArtifactMethod(),
          io.grpc.stub.ServerCalls.asyncServerStreamingCall(
            new MethodHandlers<
              soma.v1.GetArtifactRequest,
              soma.v1.GetArtifactResponse>(
                service, METHODID_GET_ARTIFACT)))
        .addMethod(
          getWriteChunkMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.WriteChunkRequest,
              soma.v1.WriteChunkResponse>(
                service, METHODID_WRITE_CHUNK)))
        .addMethod(
          getReadChunkMethod(),
          io.grpc.stub.ServerCalls.asyncUnaryCall(
            new MethodHandlers<
              soma.v1.ReadChunkRequest,
              soma.v1.ReadChunkResponse>(
                service, METHODID_READ_CHUNK)))
        .build();
  }

  private static abstract class MemoryServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoFileDescriptorSupplier, io.grpc.protobuf.ProtoServiceDescriptorSupplier {
    MemoryServiceBaseDescriptorSupplier() {}

    @java.lang.Override
    public com.google.protobuf.Descriptors.FileDescriptor getFileDescriptor() {
      return soma.v1.MemoryProto.getDescriptor();
    }

    @java.lang.Override
    public com.google.protobuf.Descriptors.ServiceDescriptor getServiceDescriptor() {
      return getFileDescriptor().findServiceByName("MemoryService");
    }
  }

  private static final class MemoryServiceFileDescriptorSupplier
      extends MemoryServiceBaseDescriptorSupplier {
    MemoryServiceFileDescriptorSupplier() {}
  }

  private static final class MemoryServiceMethodDescriptorSupplier
      extends MemoryServiceBaseDescriptorSupplier
      implements io.grpc.protobuf.ProtoMethodDescriptorSupplier {
    private final java.lang.String methodName;

    MemoryServiceMethodDescriptorSupplier(java.lang.String methodName) {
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
      synchronized (MemoryServiceGrpc.class) {
        result = serviceDescriptor;
        if (result == null) {
          serviceDescriptor = result = io.grpc.ServiceDescriptor.newBuilder(SERVICE_NAME)
              .setSchemaDescriptor(new MemoryServiceFileDescriptorSupplier())
              .addMethod(getRememberMethod())
              .addMethod(getRecallMethod())
              .addMethod(getForgetMethod())
              .addMethod(getListFactsMethod())
              .addMethod(getGetFactMethod())
              .addMethod(getListSpacesMethod())
              .addMethod(getMirrorMethod())
              .addMethod(getListMirroredMethod())
              .addMethod(getEmbedFactsMethod())
              .addMethod(getPutArtifactMethod())
              .addMethod(getGetArtifactMethod())
              .addMethod(getWriteChunkMethod())
              .addMethod(getReadChunkMethod())
              .build();
        }
      }
    }
    return result;
  }
}
