// Applies updates with the browser's own code, for test_changes.py. Each line of input is a JSON
// list of `Update` messages in base64. Each line of output lists the view after each update.
import { createInterface } from "node:readline";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { TableViewSchema, UpdateSchema } from "../../clients/web/src/gen/landlord/v1/table_pb";
import { viewAfter } from "../../clients/web/src/table/changes";

function viewsOf(updates) {
  const views = [];
  for (const update of updates) {
    views.push(viewAfter(views.at(-1), fromBinary(UpdateSchema, Buffer.from(update, "base64"))));
  }
  // The views are encoded last, so that the test also fails if an update alters an earlier view.
  return views.map((view) => Buffer.from(toBinary(TableViewSchema, view)).toString("base64"));
}

createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(viewsOf(JSON.parse(line))));
});
