// node server.js PORT
const { Server } = require("boardgame.io/server");

const server = Server({ games: [require("./game")], origins: [false] });
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(Number(process.argv[2]), () => console.log("listening"));
