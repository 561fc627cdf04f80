within Gault;
package Examples "Models that need no standard library"
end Examples;
