//! Waits for one envelope, verifies it, and passes its work on under a signature of its own.

use serde_json::json;
use soma_protocol::signing::{Result, SigningKey, sign, verify};
use soma_protocol::soma::v1::hub_service_client::HubServiceClient;
use soma_protocol::soma::v1::{ClaimRequest, CompleteRequest, Envelope, InboxRequest, SendRequest};

#[tokio::main(flavor = "current_thread")]
async fn main() {
    if let Err(error) = relay().await {
        let first: &dyn std::error::Error = &*error;
        let causes = std::iter::successors(Some(first), |cause| cause.source());
        causes.for_each(|cause| eprintln!("{cause}"));
        std::process::exit(1);
    }
}

async fn relay() -> Result<()> {
    let [_, address, agent, next] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: agent HOST:PORT NAME NEXT".into());
    };
    let mut hub = HubServiceClient::connect(format!("http://{address}")).await?;

    let subscription = InboxRequest {
        agent: agent.clone(),
        ..Default::default()
    };
    let mut inbox = hub.inbox(subscription).await?.into_inner();
    let offered = loop {
        let news = inbox.message().await?.ok_or("the subscription ended")?;
        if let Some(envelope) = news.items.into_iter().find_map(|item| item.envelope) {
            break envelope;
        }
    };

    let wanted = ClaimRequest {
        agent: agent.clone(),
        id: offered.id.clone(),
        ..Default::default()
    };
    let claim = hub.claim(wanted).await?.into_inner();
    let verified = claim.envelope.filter(verify);
    let received = verified.ok_or("the signature does not verify")?;

    let mut seed = [0; 32];
    getrandom::fill(&mut seed)?;
    let mut envelope = Envelope {
        goal: received.goal,
        task: received.task,
        input: received.input,
        token_budget: received.token_budget,
        sender: Some(agent.clone()),
        to: Some(next.clone()),
        ..Default::default()
    };
    sign(&mut envelope, &SigningKey::from_bytes(&seed))?;
    let sending = SendRequest {
        envelope: Some(envelope),
        ..Default::default()
    };
    let sent = hub.send(sending).await?.into_inner();

    let key = received.signature.unwrap_or_default().public_key;
    let result = json!({ "verified": key, "sent": sent.id });
    let done = CompleteRequest {
        id: offered.id().into(),
        result: Some(result.to_string()),
        lease_token: claim.lease.unwrap_or_default().token,
        ..Default::default()
    };
    hub.complete(done).await?;
    println!("{result}");
    Ok(())
}
