declare module "sodium-native" {
  const sodium: {
    crypto_sign_seed_keypair(publicKey: Buffer, secret: Buffer, seed: Buffer): void;
    crypto_sign_detached(signature: Buffer, message: Uint8Array, secret: Buffer): void;
    crypto_sign_verify_detached(signature: Buffer, message: Uint8Array, publicKey: Buffer): boolean;
  };
  export default sodium;
}
