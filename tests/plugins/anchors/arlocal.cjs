// Runs arlocal on a free port of loopback (by itself it takes every interface), and prints that port
// with a new wallet. With `check`, has arweave-js judge a transaction instead.
const Arweave = require("arweave");
const ArLocal = require("arlocal").default;

const arweave = Arweave.init({ host: "127.0.0.1", port: 0, protocol: "http" });
const [command, argument] = process.argv.slice(2);

async function serve(folder) {
  const local = new ArLocal(0, false, folder);
  const listen = local.app.listen.bind(local.app);
  const wallet = await arweave.wallets.generate();
  const address = await arweave.wallets.jwkToAddress(wallet);
  local.app.listen = () => {
    const server = listen(0, "127.0.0.1", () => {
      console.log(JSON.stringify({ port: server.address().port, wallet, address }));
    });
    return server;
  };
  await local.start();
}

async function check(members) {
  const { data_root, ...rest } = members;
  const transaction = arweave.transactions.fromRaw(rest);
  await transaction.prepareChunks(transaction.data);
  const verified = await arweave.transactions.verify(transaction);
  console.log(JSON.stringify(verified && transaction.data_root === data_root));
}

command === "check" ? check(JSON.parse(argument)) : serve(argument);
