// The little of Node.js that driver.js uses, for the type checker.
declare function require(name: string): any;
declare var process: { exit(code?: number): void };
declare module "fs";
declare module "vm";
