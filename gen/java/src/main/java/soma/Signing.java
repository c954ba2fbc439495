package soma;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.erdtman.jcs.JsonCanonicalizer;
import soma.v1.Envelope;

/** Signs and verifies envelopes. */
public final class Signing {
  private static final Gson GSON =
      new GsonBuilder().setStrictness(Strictness.STRICT).serializeNulls().create();
  private static final Set<String> UNSIGNED =
      Set.of("signature", "status", "routing", "result", "claimed_by", "claimed_at", "assigned_to");
  private static final String DEFAULTS =
      """
      {"goal": "", "task": "", "to": "*", "sender": "anonymous", "capability": [],
       "token_budget": 2000, "context_query": "", "cold_refs": [], "ttl_s": 3600,
       "visibility": "private"}""";
  // Java spells a public key in X.509: these 12 bytes, in base64, and then the 32 that Soma uses.
  private static final String X509_PREFIX = "MCowBQYDK2VwAyEA";

  private Signing() {}

  /** The bytes that a signature covers. */
  public static byte[] canonical(Envelope envelope) throws IOException {
    JsonObject members = withFields(GSON.fromJson(DEFAULTS, JsonObject.class), envelope);
    return new JsonCanonicalizer(GSON.toJson(members)).getEncodedUTF8();
  }

  private static JsonObject withFields(JsonObject members, Message message) {
    for (var field : message.getAllFields().entrySet()) {
      String name = field.getKey().getName();
      if (UNSIGNED.contains(name)) {
        continue;
      }
      JsonElement value = toJson(name, field.getValue());
      if (value != null && !value.isJsonNull()) {
        members.add(name, value);
      }
    }
    return members;
  }

  private static JsonElement toJson(String name, Object value) {
    if (value instanceof Message mandate) {
      JsonObject limits = withFields(new JsonObject(), mandate);
      return limits.isEmpty() ? null : limits;
    }
    if (value instanceof EnumValueDescriptor choice) {
      return GSON.toJsonTree(choice.getName().replace("VISIBILITY_", "").toLowerCase(Locale.ROOT));
    }
    return name.equals("input")
        ? GSON.fromJson((String) value, JsonElement.class)
        : GSON.toJsonTree(value);
  }

  /** First sets the id and the time, which the hub could not add afterwards. */
  public static Envelope sign(Envelope.Builder envelope, KeyPair keys)
      throws GeneralSecurityException, IOException {
    if (!envelope.hasId()) {
      envelope.setId(UUID.randomUUID().toString());
    }
    if (!envelope.hasCreatedAt()) {
      envelope.setCreatedAt(System.currentTimeMillis() / 1000.0);
    }
    Signature signer = Signature.getInstance("Ed25519");
    signer.initSign(keys.getPrivate());
    signer.update(canonical(envelope.build()));
    Base64.Encoder base64 = Base64.getEncoder();
    String key = base64.encodeToString(keys.getPublic().getEncoded());
    envelope
        .getSignatureBuilder()
        .setAlgorithm("ed25519")
        .setSignature(base64.encodeToString(signer.sign()))
        .setPublicKey(key.substring(X509_PREFIX.length()))
        .setSigner(envelope.getSender());
    return envelope.build();
  }

  /** Whether the key that the envelope names signed it. Says nothing of whose key that is. */
  public static boolean verify(Envelope envelope) {
    var signature = envelope.getSignature();
    try {
      byte[] key = Base64.getDecoder().decode(X509_PREFIX + signature.getPublicKey());
      byte[] made = Base64.getDecoder().decode(signature.getSignature());
      if (!signature.getAlgorithm().equals("ed25519") || key.length != 44 || made.length != 64) {
        return false;
      }
      Signature verifier = Signature.getInstance("Ed25519");
      verifier.initVerify(
          KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(key)));
      verifier.update(canonical(envelope));
      return verifier.verify(made);
    } catch (GeneralSecurityException
        | IOException
        | IllegalArgumentException
        | JsonParseException malformed) {
      return false;
    }
  }
}
