/** What only kernelgen itself uses of this module. Nothing in or below this package is API. */
package dev.kernelgen.schedule.internal;
