export { default } from "wire";
