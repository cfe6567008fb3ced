// Loaded into a package manager. It has no network, so its connections go to the gateway's socket instead.
const net = require('net');

const { connect } = net.Socket.prototype;

net.Socket.prototype.connect = function (...args) {
  const given = Array.isArray(args[0]) ? args[0] : args;
  const target = typeof given[0] === 'object' ? given[0] : { host: given[1] };
  if (target.path) return connect.apply(this, args);
  if (this.encrypted || target.host !== 'registry.invalid') {
    process.nextTick(() => this.destroy(new Error(`${target.host} is not your registry, so it is not asked`)));
    // Until the error comes, what is written waits for the connection.
    this.connecting = true;
    return this;
  }
  const onConnect = given.find((each) => typeof each === 'function');
  return connect.call(this, { path: process.env.GATEWAY_SOCKET }, onConnect);
};
