import { part, readJson } from "../charts/page";
import { Api } from "./api";
import { mountMagnifiers } from "./canvas/magnifiers";
import { mountStage } from "./canvas/stage";
import { maskCommands, queueCommands, shapeCommands, toolCommands, viewCommands } from "./commands";
import { mountControls } from "./controls";
import { commentDialog, mountDialogs } from "./panels/dialogs";
import { mountEarlier } from "./panels/earlier";
import { mountFrameBar } from "./panels/frame-bar";
import { mountHormones } from "./panels/hormones";
import { mountLight } from "./panels/light";
import { report, say } from "./panels/messages";
import { mountObjects } from "./panels/objects";
import { Pigs } from "./panels/pigs";
import { mountPresence } from "./panels/presence";
import { mountSaving } from "./panels/saving";
import { mountSegment } from "./panels/segment";
import { mountSow } from "./panels/sow";
import { Staging } from "./panels/staging";
import { mountThreshold } from "./panels/threshold";
import { prepareForOffline } from "./saving/offline";
import { Outbox } from "./saving/outbox";
import { Store } from "./saving/store";
import { Unclassed } from "./saving/unclassed";
import { Editor } from "./state/editor";
import { Evidence } from "./state/evidence";
import { Session } from "./state/session";
import { keyCursorCommands } from "./tools/key-cursor";
import { Toolbox } from "./tools/toolbox";
import type { Config } from "./types";

const config = readJson<Config>("editor-config");
const api = new Api(config);
const store = new Store(localStorage, `sowsight-outbox:${config.user_id}:${config.api}:`);
const outbox = new Outbox(store, (frame, body) => api.saveLabel(frame, body));
const editor = new Editor(config);
const toolbox = new Toolbox(editor, api);
const unclassed = new Unclassed(localStorage, `sowsight-unclassed:${config.user_id}:${config.api}:`);
const session = new Session(editor, api, outbox, unclassed);
const pigs = new Pigs(api, () => editor.changed());

mountSaving(editor, toolbox, session, outbox);
mountFrameBar(editor, toolbox, session);
const viewport = mountStage(editor, toolbox);
mountMagnifiers(editor, toolbox);
mountPresence(editor, api);
if (config.task === "eyes") mountEarlier(editor, api);
else if (config.mode === "label") mountSegment(editor, toolbox.segment, api);
const askWhyFlagged = commentDialog("flag", (comment) => session.flag(comment));
const evidence = new Evidence(editor, api);
const staging = config.task === "eyes" ? new Staging(editor, session, evidence) : undefined;
const commands = {
  ...toolCommands(editor, toolbox),
  ...shapeCommands(editor, toolbox),
  ...viewCommands(editor, viewport),
  ...keyCursorCommands(editor, toolbox, viewport),
  ...queueCommands(editor, toolbox, session, say, askWhyFlagged, staging ?? session),
  ...mountObjects(editor, toolbox, pigs),
  ...mountLight(editor),
  ...mountDialogs(editor, session, pigs),
  ...(staging
    ? { ...mountSow(editor, evidence, api, pigs), ...mountHormones(editor, session, evidence), ...staging.commands }
    : maskCommands(editor, toolbox)),
  ...(config.mode === "label" ? mountThreshold(editor) : {}),
};
mountControls(part("editor"), editor, toolbox, commands, report);

document.addEventListener("sowsight:prelabels", () => {
  // The event is only a hint: if fetching fails, the frames stay as they were.
  session.refreshPrelabels(() => toolbox.dragging || toolbox.outlining || toolbox.segment.waiting).catch(() => {});
});
void session.show().then(() => config.mode === "label" && prepareForOffline(config));
