"""Commands on the model providers that agents call through the gateway."""

from typing import Any

import click

from soma.v1 import models
from soma.wording import plural
from soma_server.cli import inputs, output
from soma_server.cli.app import command, main
from soma_server.cli.connection import open_hub


@main.group()
def providers() -> None:
    """Let agents call model providers under their budgets, with keys that only the hub holds."""


def _key(provider: models.Provider) -> str:
    if not provider.key_env:
        return "no key"
    return provider.key_env if provider.key_set else f"{provider.key_env} (not set)"


@command(group=providers)
@click.argument("name")
@click.option("--api", metavar="openai|anthropic", help="The API that it speaks.  [default: NAME]")
@click.option("--base-url", help="Its address, as its SDK takes it.  [default: the API maker's]")
@click.option("--key-env", help="The hub's variable that holds its key. It ends in _API_KEY.")
@click.option("--no-replay", is_flag=True, help="Never record its replies for an interrupted run.")
@inputs.names_option(
    "--share-id", "shared_ids", help="An id of the provider's that any agent may use, or '*'."
)
@click.option("--replace", is_flag=True, help="Replace the settings of a provider of this name.")
def add(name: str, **settings: Any) -> None:
    """Add a provider. `openai` and `anthropic` need no options."""
    hub = open_hub()
    added = hub.add_provider(name, **settings)

    def readable() -> str:
        lines = [f"{added.name} is at {added.base_url}, with {_key(added)}"]
        if added.key_env and not added.key_set:
            lines.append(f"Set {added.key_env} in the environment that the hub starts in.")
        lines.append("To cap all spending, whoever sends: soma limits set --hub --budget 50/month")
        return "\n".join(lines)

    output.report({"provider": added}, readable)


@command(group=providers)
@click.argument("name")
@click.argument("model")
@click.option("--input", type=float, help="USD for a million input tokens.")
@click.option("--output", type=float, help="USD for a million output tokens.")
@click.option("--cache-read", type=float, help="For input read from a cache.  [default: --input]")
@click.option("--cache-write", type=float, help="For input cached.  [default: 1.25 x --input]")
@click.option("--long-cache-write", type=float, help="For a long cache.  [default: 2 x --input]")
@click.option("--context", type=int, help="The model's context window, in tokens.")
@click.option("--max-output", type=int, help="The most tokens that the model can write.")
@click.option("--remove", is_flag=True, help="Go back to the listed price, if there is one.")
def price(name: str, model: str, remove: bool, **rates: Any) -> None:
    """Set what a model costs at a provider, in place of any listed price."""
    if remove:
        if any(rate is not None for rate in rates.values()):
            raise click.UsageError("--remove takes no other option")
        provider = open_hub().remove_model_price(name, model)
        said = f"{model} has no price of your own at {provider.name}"
    elif None in (rates["input"], rates["output"]):
        raise click.UsageError("give both --input and --output, in USD for a million tokens")
    else:
        provider = open_hub().set_model_price(name, model, **rates)
        each = f"{output.usd(rates['input'])} in and {output.usd(rates['output'])} out"
        said = f"{model} at {provider.name} costs {each}, for a million tokens"
    output.report({"provider": provider}, lambda: said)


@command("list", group=providers)
def list_providers() -> None:
    """Show each provider, and the prices that you have set."""
    found = open_hub().providers()

    def readable() -> str:
        if not found:
            return "this hub has no providers; add one with: soma providers add anthropic"
        rows = [(each.name, each.api, each.base_url, _key(each), _notes(each)) for each in found]
        tables = [output.table(("NAME", "API", "BASE URL", "KEY", "NOTES"), rows)]
        if prices := [_price_row(each, price) for each in found for price in each.prices]:
            header = ("PROVIDER", "MODEL", "INPUT", "OUTPUT", "CONTEXT", "MAX OUTPUT")
            tables.append(output.table(header, prices))
        return "\n\n".join(tables)

    output.report({"providers": found}, readable)


def _notes(provider: models.Provider) -> str:
    shared = "every id" if "*" in provider.shared_ids else plural(len(provider.shared_ids), "id")
    notes = {"no replay": provider.no_replay, f"shares {shared}": provider.shared_ids}
    return ", ".join(note for note, applies in notes.items() if applies)


def _price_row(provider: models.Provider, price: models.ModelPrice) -> tuple[object, ...]:
    rates = output.usd(price.input), output.usd(price.output)
    return provider.name, price.model, *rates, price.context or "", price.max_output or ""


@command(group=providers)
@click.argument("name")
def remove(name: str) -> None:
    """Remove a provider and its prices. Calls in flight go on to their end."""
    reply = open_hub().remove_provider(name)
    output.report(reply, lambda: f"{name} is {'removed' if reply.removed else 'not a provider'}")
