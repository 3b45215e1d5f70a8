import { contract } from "./contract.ts";

contract("copilot");
