package example;

import com.google.gson.JsonObject;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.StatusRuntimeException;
import java.security.KeyPairGenerator;
import soma.Signing;
import soma.v1.ClaimRequest;
import soma.v1.CompleteRequest;
import soma.v1.Envelope;
import soma.v1.HubServiceGrpc;
import soma.v1.HubServiceGrpc.HubServiceBlockingStub;
import soma.v1.InboxRequest;
import soma.v1.SendRequest;

/** Waits for one envelope, verifies it, and passes its work on under a signature of its own. */
public final class Agent {
  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 3) {
      exit("usage: agent HOST:PORT NAME NEXT");
    }
    var channel = Grpc.newChannelBuilder(arguments[0], InsecureChannelCredentials.create()).build();
    try {
      relay(HubServiceGrpc.newBlockingStub(channel), arguments[1], arguments[2]);
    } catch (StatusRuntimeException error) {
      Throwable cause = error.getCause();
      exit(error.getMessage() + (cause == null ? "" : ": " + cause.getMessage()));
    } finally {
      channel.shutdownNow();
    }
  }

  private static void relay(HubServiceBlockingStub hub, String agent, String next)
      throws Exception {
    var inbox = hub.inbox(InboxRequest.newBuilder().setAgent(agent).build());
    var news = inbox.next();
    while (news.getItemsCount() == 0) {
      news = inbox.next();
    }
    String id = news.getItems(0).getEnvelope().getId();

    var claim = hub.claim(ClaimRequest.newBuilder().setAgent(agent).setId(id).build());
    Envelope received = claim.getEnvelope();
    if (!Signing.verify(received)) {
      exit("the signature does not verify");
    }

    var onward = Envelope.newBuilder().setSender(agent).setTo(next);
    onward.setGoal(received.getGoal()).setTask(received.getTask());
    if (received.hasTokenBudget()) {
      onward.setTokenBudget(received.getTokenBudget());
    }
    if (received.hasInput()) {
      onward.setInput(received.getInput());
    }
    var keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    var sent = hub.send(SendRequest.newBuilder().setEnvelope(Signing.sign(onward, keys)).build());

    var result = new JsonObject();
    result.addProperty("verified", received.getSignature().getPublicKey());
    result.addProperty("sent", sent.getId());
    hub.complete(
        CompleteRequest.newBuilder()
            .setId(id)
            .setResult(result.toString())
            .setLeaseToken(claim.getLease().getToken())
            .build());
    System.out.println(result);
  }

  private static void exit(String reason) {
    System.err.println(reason);
    System.exit(1);
  }
}
