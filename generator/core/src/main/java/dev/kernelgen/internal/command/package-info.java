/**
 * The front door. Every command hands its flags to {@link dev.kernelgen.internal.command.Resolver},
 * and gets back typed options and a request for the engine.
 */
package dev.kernelgen.internal.command;
