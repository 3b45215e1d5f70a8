import { contract } from "./contract.ts";

contract("pi");
