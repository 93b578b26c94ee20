import { mountReading } from "./reading";

const root = document.getElementById("blind");
if (root) void mountReading(root);
