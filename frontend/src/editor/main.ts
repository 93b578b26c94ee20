import { part, readJson } from "../charts/page";
import { Api } from "./api";
import { mountMagnifier, mountStage } from "./canvas/views";
import { queueCommands, shapeCommands, toolCommands, viewCommands } from "./commands";
import { mountControls } from "./controls";
import { mountDialogs } from "./panels/dialogs";
import { mountFrameBar } from "./panels/frame-bar";
import { report, say } from "./panels/messages";
import { mountObjects } from "./panels/objects";
import { Pigs } from "./panels/pigs";
import { mountSaving } from "./panels/saving";
import { mountSow } from "./panels/sow";
import { Outbox } from "./saving/outbox";
import { Store } from "./saving/store";
import { Editor } from "./state/editor";
import { Session } from "./state/session";
import { Toolbox } from "./tools/toolbox";
import type { Config } from "./types";

const config = readJson<Config>("editor-config");
const api = new Api(config);
const store = new Store(localStorage, `sowsight-outbox:${config.user_id}:${config.api}:`);
const outbox = new Outbox(store, (frame, body) => api.saveLabel(frame, body));
const editor = new Editor(config);
const toolbox = new Toolbox(editor);
const session = new Session(editor, api, outbox);
const pigs = new Pigs(api, () => editor.changed());

mountSaving(editor, session, outbox);
mountFrameBar(editor, toolbox, session);
const viewport = mountStage(editor, toolbox);
mountMagnifier(editor, toolbox);
mountObjects(editor, toolbox, pigs);
const commands = {
  ...toolCommands(editor, toolbox),
  ...shapeCommands(editor, toolbox),
  ...viewCommands(editor, viewport),
  ...queueCommands(editor, toolbox, session, say),
  ...mountDialogs(editor, session, pigs),
  ...(config.task === "eyes" ? mountSow(editor, session, api, pigs) : {}),
};
mountControls(part("editor"), editor, toolbox, commands, report);

document.addEventListener("sowsight:prelabels", () => {
  // The event is only a hint: if fetching fails, the frames stay as they were.
  session.refreshPrelabels(() => toolbox.dragging || toolbox.outlining).catch(() => {});
});
void session.show();
